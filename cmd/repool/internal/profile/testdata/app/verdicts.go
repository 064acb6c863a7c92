package main

import (
	"bytes"
	"runtime"
	"sync"
)

func newBuffer() any { return new(bytes.Buffer) }
func newSlice() any  { return make([]byte, 4096) }

var (
	paying      = sync.Pool{New: newPage}
	tiny        = sync.Pool{New: func() any { return new(int) }}
	emptied     = sync.Pool{New: newPage}
	leaking     = sync.Pool{New: newPage}
	boxing      = sync.Pool{New: newSlice}
	sameBox     = sync.Pool{New: newSlice}
	pinning     = sync.Pool{New: newBuffer}
	pinningWipe = sync.Pool{New: newBuffer}
	alwaysLarge = sync.Pool{New: newBuffer}
)

func verdicts() {
	cycle(&paying, 1000)
	cycle(&tiny, 1000)
	cycle(&sameBox, 1000)
	for i := range 200 {
		size := 100
		if i == 0 {
			size = 1 << 20
		}
		b := pinning.Get().(*bytes.Buffer)
		b.Reset()
		b.Write(make([]byte, size))
		pinning.Put(b)

		fill(&pinningWipe, size, i)
		fill(&alwaysLarge, 1<<17, i)
		leaking.Get()
		boxing.Put(boxing.Get().([]byte)[:0])
	}
	for range 10 {
		cycle(&emptied, 1)
		runtime.GC()
		runtime.GC()
	}
}

func fill(p *sync.Pool, size, with int) {
	b := p.Get().(*bytes.Buffer)
	b.Write(bytes.Repeat([]byte{byte(with)}, size))
	b.Reset()
	p.Put(b)
}
