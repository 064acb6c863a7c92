//go:build go1.26

// Misuse is the corpus of both run-time checkers: the library's checked mode, and
// repool profile --check. Each case has a bug, and a twin without it.
//
//	misuse list                            prints the cases, as JSON
//	misuse sync|repool bad|good [NAME...]  runs some, or all
package main

import (
	"encoding/json"
	"os"
	"slices"
	"sync"

	"github.com/repool-go/repool"
)

// A Case is named after its function.
type Case struct {
	Name string
	Kind string // of the report; empty if no version has a bug

	Race    bool // only the race detector sees it
	Profile bool // only repool profile looks for it
	Reuse   bool // it needs a value to be reused soon, which the race detector prevents

	run func(bad bool)
}

var cases = []Case{
	{Name: "secondPut", Kind: "double-put", run: secondPut},
	{Name: "writeField", Kind: "use-after-put", run: writeField},
	{Name: "readField", Kind: "use-after-put", Race: true, run: readField},
	{Name: "readBufferBytes", Kind: "use-after-put", Race: true, run: readBufferBytes},
	{Name: "readResetSlice", Kind: "use-after-put", Race: true, run: readResetSlice},
	{Name: "readMadeSlice", Kind: "use-after-put", Race: true, run: readMadeSlice},
	{Name: "readPeekedBytes", Kind: "use-after-put", Race: true, run: readPeekedBytes},
	{Name: "readMap", Kind: "use-after-put", Race: true, run: readMap},
	{Name: "readAfterTheNextGet", Kind: "use-after-put", Race: true, run: readAfterTheNextGet},
	{Name: "readInALaterGoroutine", Kind: "use-after-put", Race: true, run: readInALaterGoroutine},
	{Name: "putTail", Kind: "tail-put", Profile: true, run: putTail},
	{Name: "putCallersBytes", Kind: "use-after-put", Race: true, run: putCallersBytes},
	{Name: "skipGet", Kind: "never-get", Profile: true, run: skipGet},
	{Name: "putSmallArray", Kind: "wrong-size", Profile: true, run: putSmallArray},
	{Name: "leaveFlagSet", Kind: "missing-reset", Profile: true, Reuse: true, run: leaveFlagSet},
	{Name: "lendInput", run: lendInput},
	{Name: "countReferences", run: countReferences},
	{Name: "passBetweenGoroutines", run: passBetweenGoroutines},
	{Name: "poolPiecesOfASlab", run: poolPiecesOfASlab},
	{Name: "relyOnOldContents", run: relyOnOldContents},
}

func main() {
	if os.Args[1] == "list" {
		_ = json.NewEncoder(os.Stdout).Encode(cases)
		return
	}
	for _, c := range cases {
		if names := os.Args[3:]; len(names) == 0 || slices.Contains(names, c.Name) {
			c.run(os.Args[2] == "bad")
		}
	}
}

type pool[T any] interface {
	Get() T
	Put(T)
}

type syncPool[T any] struct{ sync.Pool }

func (p *syncPool[T]) Get() T  { return p.Pool.Get().(T) }
func (p *syncPool[T]) Put(v T) { p.Pool.Put(v) }

// newPool returns a pool of the kind that was asked for.
func newPool[T any](name string, fresh func() any) pool[T] {
	if os.Args[1] == "sync" {
		return &syncPool[T]{sync.Pool{New: fresh}}
	}
	return &repool.Pool[T]{Name: name, New: func() T { return fresh().(T) }}
}
