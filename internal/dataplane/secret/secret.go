// Package secret follows the files of a mounted Secret as they change.
package secret

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"
)

// recheckAfter keeps a burst of connections from becoming a burst of reads.
const recheckAfter = time.Second

// A File is one key of a Secret.
type File struct {
	Path string
	// Optional files read as empty when they do not exist.
	Optional bool
}

// A Value is what some files meant when they were last valid.
type Value[T any] struct {
	// Vet, which must be set before the first Get if at all, gives what to use when the files have a valid next value.
	// With an error, the files count as invalid, and it is asked again for as long as they stay so.
	Vet func(current, next T) (T, error)

	files []File
	parse func(contents [][]byte) (T, error)
	log   *slog.Logger

	// mu guards the fields below.
	mu       sync.Mutex
	checked  time.Time
	contents [][]byte
	value    T
	err      error
}

// Follow reads the files, which must be valid now. parse is given their
// contents in order, and must keep them out of its errors.
func Follow[T any](log *slog.Logger, parse func(contents [][]byte) (T, error), files ...File) (*Value[T], error) {
	v := &Value[T]{files: files, parse: parse, log: log.With("file", files[0].Path), checked: time.Now()}
	if _, err := v.reload(); err != nil {
		return nil, err
	}
	return v, nil
}

// Get returns the last valid value, and whether the files still hold it.
func (v *Value[T]) Get() (value T, current bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if time.Since(v.checked) >= recheckAfter {
		changed, err := v.reload()
		switch {
		case changed:
			v.log.Info("loaded a changed Secret")
		case err != nil && v.err == nil:
			v.log.Error("keeping the last valid Secret", "error", err)
		}
		v.checked, v.err = time.Now(), err
	}
	return v.value, v.err == nil
}

func (v *Value[T]) reload() (changed bool, err error) {
	contents := make([][]byte, len(v.files))
	for i, file := range v.files {
		contents[i], err = os.ReadFile(file.Path)
		if err != nil && (!file.Optional || !errors.Is(err, fs.ErrNotExist)) {
			return false, err
		}
	}
	if slices.EqualFunc(contents, v.contents, bytes.Equal) {
		return false, nil
	}
	value, err := v.parse(contents)
	if err != nil {
		return false, err
	}
	if v.Vet != nil {
		value, err = v.Vet(v.value, value)
	}
	v.contents, v.value = contents, value
	if err != nil {
		v.contents = nil
		return false, err
	}
	return true, nil
}
