// Package keylog keeps a list of keys of any length in bounded memory.
package keylog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// inMemory is how many bytes of keys are kept before they go to disk.
const inMemory = 64 << 10

// ErrFull means that a Log has reached its limit.
var ErrFull = errors.New("too many keys")

// A Log is a list of keys, each under 256 bytes. Once the last has been added,
// any number of goroutines may read it.
type Log struct {
	dir   string
	limit int64

	count int64
	// Each key follows its length. The older ones are in file.
	recent  []byte
	file    *os.File
	written int64
}

// New returns a Log that takes at most limit bytes of disk in dir.
func New(dir string, limit int64) *Log { return &Log{dir: dir, limit: limit} }

// Len is the number of keys.
func (l *Log) Len() int64 { return l.count }

// Add appends a copy of key.
func (l *Log) Add(key []byte) error {
	l.recent = append(append(l.recent, byte(len(key))), key...)
	l.count++
	if len(l.recent) < inMemory {
		return nil
	}
	if l.written+int64(len(l.recent)) > l.limit {
		return ErrFull
	}
	if l.file == nil {
		file, err := os.CreateTemp(l.dir, "keys-")
		if err != nil {
			return fmt.Errorf("spooling keys: %w", err)
		}
		// Without a name, the file goes when the process does.
		_ = os.Remove(file.Name())
		l.file = file
	}
	n, err := l.file.Write(l.recent)
	if err != nil {
		return fmt.Errorf("spooling keys: %w", err)
	}
	l.written, l.recent = l.written+int64(n), l.recent[:0]
	return nil
}

// Range returns a function that calls visit with each key in order, from the
// first index up to the second, until it fails. A key is valid only during the call.
func (l *Log) Range(from, to int64) func(visit func(key []byte) error) error {
	return func(visit func([]byte) error) error { return l.each(from, min(to, l.count), visit) }
}

func (l *Log) each(from, to int64, visit func(key []byte) error) error {
	if from >= to {
		return nil
	}
	if l.file == nil {
		return l.eachRecent(from, to, visit)
	}
	in, key := bufio.NewReader(io.MultiReader(io.NewSectionReader(l.file, 0, l.written), bytes.NewReader(l.recent))), make([]byte, 256)
	for i := range to {
		n, err := in.ReadByte()
		if err == nil {
			_, err = io.ReadFull(in, key[:n])
		}
		if err != nil {
			return fmt.Errorf("reading spooled keys: %w", err)
		}
		if i < from {
			continue
		}
		if err := visit(key[:n]); err != nil {
			return err
		}
	}
	return nil
}

func (l *Log) eachRecent(from, to int64, visit func(key []byte) error) error {
	rest := l.recent
	for i := range to {
		end := 1 + int(rest[0])
		if i >= from {
			if err := visit(rest[1:end:end]); err != nil {
				return err
			}
		}
		rest = rest[end:]
	}
	return nil
}

// Reset empties the Log, and keeps its memory for the next keys.
func (l *Log) Reset() {
	l.Close()
	*l = Log{dir: l.dir, limit: l.limit, recent: l.recent[:0]}
}

// Close frees the disk space.
func (l *Log) Close() {
	if l.file != nil {
		_ = l.file.Close()
	}
}
