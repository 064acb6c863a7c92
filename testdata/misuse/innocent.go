//go:build go1.26

package main

import (
	"bytes"
	"sync"
	"sync/atomic"
)

// These look like misuse, and are not.

func lendInput(bool) {
	p := newPool[*message]("lendInput", func() any { return new(message) })
	input := []byte("the caller's own bytes")
	for range 20 {
		m := p.Get()
		m.body = input
		if p.Put(m); string(input) != "the caller's own bytes" {
			panic("the input was changed")
		}
	}
}

func countReferences(bool) {
	type counted struct {
		mu   sync.Mutex
		refs atomic.Int32
		n    int
	}
	p := newPool[*counted]("countReferences", func() any { return new(counted) })
	var wg sync.WaitGroup
	for range 50 {
		c := p.Get()
		c.n = 0
		c.refs.Store(3)
		for range 3 {
			wg.Go(func() {
				c.mu.Lock()
				c.n++
				c.mu.Unlock()
				if c.refs.Add(-1) == 0 {
					p.Put(c)
				}
			})
		}
	}
	wg.Wait()
}

// Nothing but the pool orders the users of a value.
func passBetweenGoroutines(bool) {
	buffers := newPool[*bytes.Buffer]("passBetweenGoroutines", func() any { return new(bytes.Buffer) })
	type holder struct{ n *int }
	holders := newPool[holder]("passBetweenGoroutines", func() any { return holder{new(int)} })
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 100 {
				buf, h := buffers.Get(), holders.Get()
				buf.Reset()
				buf.WriteString("some bytes")
				*h.n++
				buffers.Put(buf)
				holders.Put(h)
			}
		})
	}
	wg.Wait()
}

func poolPiecesOfASlab(bool) {
	p := newPool[[]byte]("poolPiecesOfASlab", func() any { return make([]byte, 32) })
	slab := make([]byte, 64)
	p.Put(slab[:32])
	slab[32]++
	p.Put(slab[32:])
}

func relyOnOldContents(bool) {
	type table struct {
		squares [16]byte
		zeros   []byte
	}
	p := newPool[*table]("relyOnOldContents", func() any { return &table{squares: [16]byte{3: 9}} })
	for range 50 {
		t := p.Get()
		if cap(t.zeros) == 0 {
			t.zeros = make([]byte, 0, 1000)
		}
		if t.squares[3] != 9 || !bytes.Equal(t.zeros[:1000], make([]byte, 1000)) {
			panic("a value came back changed")
		}
		p.Put(t)
	}
}
