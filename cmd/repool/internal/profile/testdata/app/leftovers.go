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

type request struct{ request any }

type compressor struct {
	window *[]byte
	inner  any
}

var (
	staleElement, stalePointer, staleString sync.Pool
	staleInterface                          = sync.Pool{New: func() any { return new(request) }}
	staleTyped                              repool.Pool[*job]

	cleared, stillInUse, ownObject, ownBuffer sync.Pool

	live = large()
)

func large() *[]byte { return new(make([]byte, 8<<20)) }

// leftovers leaves 8 MiB within reach of one idle value in each pool.
func leftovers() {
	staleElement.Put(&job{queue: []any{large()}[:0]})
	r := staleInterface.Get().(*request)
	r.request = large()
	staleInterface.Put(r)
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
	for j, i := (&compressor{large(), large()}), 0; i < 3; i++ {
		ownObject.Put(j)
		if i < 2 {
			ownObject.Get()
		}
	}
	ownBuffer.Put(&message{body: (*large())[:0]})
}
