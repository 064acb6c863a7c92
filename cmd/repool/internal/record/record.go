// Package record is the saved form of a profile: what each process writes, and
// what the command makes of many. docs/profile.md describes the format.
package record

import (
	"fmt"
	"regexp"
	"strings"
)

// Version changes when an older reader would misread a file. Adding a key does not.
const Version = 1

// A Profile is what pools did in some processes.
type Profile struct {
	Version    int         `json:"version"`
	Processes  int64       `json:"processes"`
	Go         []string    `json:"go"`
	Modules    []string    `json:"modules"`         // the user's own
	Usage      *Usage      `json:"usage,omitempty"` // of the processes that exited
	Pools      []*Pool     `json:"pools"`
	Faults     []*Fault    `json:"faults"`
	Notes      []*Note     `json:"notes,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`

	// HeldBack means that pools kept values from their Gets, so that a late use would
	// be seen. They then miss more than they would.
	HeldBack bool `json:"held_back,omitempty"`
}

// Usage is what processes cost from start to exit.
type Usage struct {
	Nanoseconds int64 `json:"nanoseconds"`
	Bytes       int64 `json:"bytes"`
	Allocations int64 `json:"allocations"`
	Collections int64 `json:"collections"`
}

// A Comparison has a Usage for each round, with pools on and off.
type Comparison struct {
	On  []Usage `json:"on"`
	Off []Usage `json:"off"`
}

// SyncPool is the Kind of a sync.Pool.
const SyncPool = "sync.Pool"

// A Pool is one pool, or all those that were first used at one place.
type Pool struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Type  string `json:"type"`            // of the first value; empty if none was seen
	Mixed bool   `json:"mixed,omitempty"` // there were values of other types
	Site  Frame  `json:"site"`            // of the first use
	Pools int64  `json:"pools"`

	Gets   int64 `json:"gets"`
	Puts   int64 `json:"puts"`
	Misses int64 `json:"misses"`
	Lost   int64 `json:"lost"` // values that were Put, and dropped

	PeakInUse int64 `json:"peak_in_use"` // in any one process
	PeakIdle  int64 `json:"peak_idle"`

	BoxedPuts     int64 `json:"boxed_puts"`     // that allocated, to make an interface
	OversizedPuts int64 `json:"oversized_puts"` // of a large array that was little used; sampled

	NewBytes   int64       `json:"new_bytes"` // the size of a value from New
	Sizes      Histogram   `json:"sizes"`     // of values as they were Put; sampled
	MissStacks []MissStack `json:"miss_stacks"`
	Uses       Uses        `json:"uses,omitzero"`
	KeptAlive  KeptAlive   `json:"kept_alive,omitzero"`

	// These follow from the rest. They are written for scripts, and never relied on.
	Verdict    string `json:"verdict,omitempty"`
	HeldBytes  int64  `json:"held_bytes"`
	SavedBytes int64  `json:"saved_bytes"`
}

// Uses are a sample of what the users of a pool would have allocated without it.
type Uses struct {
	Count          int64 `json:"count"`
	Bytes          int64 `json:"bytes"`
	UncertainBytes int64 `json:"uncertain_bytes"` // of those: capacity that they may not have needed
}

// KeptAlive is memory that only a pool's idle values led to, when a process exited.
type KeptAlive struct {
	Bytes      int64  `json:"bytes"`
	Field      string `json:"field"`                 // that led to most of it; may be empty
	PastLength bool   `json:"past_length,omitempty"` // through elements past a slice's length
}

// A MissStack counts the misses of one call stack.
type MissStack struct {
	Misses int64 `json:"misses"`
	Stack  Stack `json:"stack"`
}

// The kinds of Fault.
const (
	DoublePut   = "double-put"
	UseAfterPut = "use-after-put"
)

// A Fault is all the misuses of a pool of one kind with the same stacks.
type Fault struct {
	Kind      string `json:"kind"`
	Pool      string `json:"pool"`
	Count     int64  `json:"count"`
	Put       Stack  `json:"put"`
	SecondPut Stack  `json:"second_put,omitempty"`

	// The race detector also sees where the value was used.
	Access Stack `json:"access,omitempty"`
	Read   bool  `json:"read,omitempty"`
}

// The kinds of Note.
const (
	TailPut      = "tail-put"
	MissingReset = "missing-reset"
	WrongSize    = "wrong-size"
	NeverGet     = "never-get"
)

// A Note is a habit of a pool's users that is often a bug.
type Note struct {
	Kind    string `json:"kind"`
	Pool    string `json:"pool"`
	Count   int64  `json:"count"`
	Put     Stack  `json:"put"`
	Field   string `json:"field,omitempty"`
	Certain bool   `json:"certain,omitempty"` // it is a bug, and fails --check
}

// A Stack begins with the call of a pool.
type Stack []Frame

// A Frame is a line of a function.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int64  `json:"line"`
}

// Place returns the frame's file and line.
func (f Frame) Place() string { return fmt.Sprintf("%s:%d", f.File, f.Line) }

// Owns reports whether a pool is in the user's own code.
func (p *Profile) Owns(pool *Pool) bool {
	return p.declares(pool.Name) || pool.Kind != SyncPool && p.declares(pool.Site.Function)
}

// InStandardLibrary reports whether a pool is one of Go's own.
func (p *Profile) InStandardLibrary(pool *Pool) bool {
	first, _, nested := strings.Cut(pool.Name, "/")
	if !nested {
		first, _, _ = strings.Cut(first, ".")
	}
	return pool.Kind == SyncPool && !strings.ContainsAny(first, ".%(") && !p.Owns(pool)
}

func (p *Profile) declares(symbol string) bool {
	symbol = strings.ReplaceAll(symbol, "%2e", ".") // as the linker writes dots in a package's name
	for _, path := range append([]string{"main", "command-line-arguments"}, p.Modules...) {
		for _, after := range []string{".", "/", "_test."} {
			if strings.HasPrefix(symbol, path+after) {
				return true
			}
		}
	}
	return false
}

// NamedByPlace reports whether p is known only by where it was first used.
func (p *Pool) NamedByPlace() bool { return place.MatchString(p.Name) }

var place = regexp.MustCompile(`:\d+\)$`)

// ValueBytes returns the mean size of the pool's values.
func (p *Pool) ValueBytes() float64 {
	if len(p.Sizes) == 0 {
		return float64(p.NewBytes)
	}
	return p.Sizes.Mean()
}

// OversizedShare returns the share of Puts that had used little of a large array.
func (p *Pool) OversizedShare() float64 {
	return min(float64(p.OversizedPuts)/float64(max(p.Sizes.Count(), 1)), 1)
}
