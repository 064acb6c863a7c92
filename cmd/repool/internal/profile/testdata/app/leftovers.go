package main

import (
	"sync"

	"github.com/repool-go/repool"
)

type job struct {
	queue   []any
	request any
	owner   *[]byte
	text    string
}

var (
	staleElement, staleInterface, stalePointer, staleString sync.Pool
	staleTyped                                              repool.Pool[*job]

	cleared, stillInUse, ownObject, ownBuffer sync.Pool

	live = large()
)

func large() *[]byte { return new(make([]byte, 8<<20)) }

// leftovers leaves 8 MiB within reach of one idle value in each pool.
func leftovers() {
	staleElement.Put(&job{queue: []any{large()}[:0]})
	staleInterface.Put(&job{request: large()})
	for j, i := new(job), 0; i < 3; i++ {
		j.owner = large()
		stalePointer.Put(j)
		if i < 2 {
			stalePointer.Get()
		}
	}
	staleString.Put(&job{text: string(*large())})
	staleTyped.Put(&job{queue: []any{large()}[:0]})

	queue := []any{large()}
	clear(queue)
	cleared.Put(&job{queue: queue[:0]})
	stillInUse.Put(&job{queue: []any{live}[:0], request: live})
	for j, i := (&job{owner: large()}), 0; i < 3; i++ {
		ownObject.Put(j)
		if i < 2 {
			ownObject.Get()
		}
	}
	ownBuffer.Put(&message{body: (*large())[:0]})
}
