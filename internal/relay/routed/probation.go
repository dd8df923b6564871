package routed

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// longestProbation, as a multiple of the first, is 10 minutes in a cluster. A member that lasts so long is forgiven.
const longestProbation = 20

// probation keeps a pod that comes and goes from making slots flap: after each failure
// it must be healthy for twice as long as before, until the operator names it again.
type probation struct {
	first time.Duration
	// file has the conduct, for a relay that restarts in the same pod. Its loss costs only the wait.
	file string

	// mu guards the fields below.
	mu      sync.Mutex
	conduct conduct
	// saved is what the file has, and left how much longer the pod must be healthy.
	saved conduct
	left  time.Duration
}

type conduct struct {
	// Served says that the pod has been a member, and Since from when, if it is one now.
	Served   bool      `json:"served"`
	Since    time.Time `json:"since,omitzero"`
	Failures int       `json:"failures"`
}

// newProbation counts it as a failure if the last relay in this pod ended as a member.
func newProbation(spoolDir string, first time.Duration) *probation {
	p := &probation{first: first, file: filepath.Join(spoolDir, "probation")}
	if text, err := os.ReadFile(p.file); err == nil && json.Unmarshal(text, &p.saved) == nil {
		p.conduct = p.saved
		p.end(true)
		p.left = p.length()
	}
	return p
}

// begin says that the pod is a member.
func (p *probation) begin() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conduct.Since.IsZero() {
		p.conduct.Served, p.conduct.Since, p.left = true, time.Now(), 0
	}
}

// end says that it is one no more.
func (p *probation) end(failed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conduct.Since.IsZero() {
		return
	}
	if time.Since(p.conduct.Since) > longestProbation*p.first {
		p.conduct.Failures = 0
	}
	p.conduct.Since = time.Time{}
	if failed {
		p.conduct.Failures++
		p.left = p.length()
	}
}

// length needs mu.
func (p *probation) length() time.Duration {
	if p.conduct.Failures <= 0 {
		return 0
	}
	return p.first * time.Duration(min(longestProbation, 1<<min(p.conduct.Failures-1, 8)))
}

// pass counts some time. The probation starts again if the pod was not healthy throughout.
func (p *probation) pass(elapsed time.Duration, healthy bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.left == 0:
	case healthy:
		p.left = max(0, p.left-elapsed)
	default:
		p.left = p.length()
	}
}

// seconds is how much is left, rounded up.
func (p *probation) seconds() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return int((p.left + time.Second - 1) / time.Second)
}

func (p *probation) failures() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.conduct.Failures
}

func (p *probation) hasServed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.conduct.Served
}

// save writes what has changed. It has a goroutine of its own, so that a slow disk holds nothing up.
func (p *probation) save() {
	p.mu.Lock()
	current, changed := p.conduct, p.conduct != p.saved
	p.saved = current
	p.mu.Unlock()
	if changed {
		text, _ := json.Marshal(current) // Every field can be marshalled.
		_ = os.WriteFile(p.file, text, 0o600)
	}
}
