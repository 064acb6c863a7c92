package baseline

import (
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// A SlicePool is a [repool.Slices] of bytes, or something in its place.
type SlicePool interface {
	Get(n int) []byte
	Put([]byte)
	Stats() repool.Stats
}

// Slices returns ours if impl is repool, and otherwise a rival that makes each
// slice as large as it is asked for.
func Slices(impl measure.Impl, ours SlicePool) SlicePool {
	switch impl {
	case measure.None:
		return new(newSlices)
	case measure.Sync:
		return new(syncSlices)
	}
	return ours
}

type newSlices struct{ tally }

func (p *newSlices) Get(n int) []byte {
	p.gets.Add(1)
	p.misses.Add(1)
	return make([]byte, n)
}

func (*newSlices) Put([]byte) {}

// syncSlices replaces a slice that proves too small. It reuses the boxes that
// slices travel in as well, so that Put does not allocate.
type syncSlices struct {
	newSlices
	full, empty sync.Pool
}

func (p *syncSlices) Get(n int) []byte {
	var b []byte
	if box, ok := p.full.Get().(*[]byte); ok {
		b, *box = *box, nil
		p.empty.Put(box)
	}
	if cap(b) < n {
		return p.newSlices.Get(n)
	}
	p.gets.Add(1)
	return b[:n]
}

func (p *syncSlices) Put(b []byte) {
	box, ok := p.empty.Get().(*[]byte)
	if !ok {
		box = new([]byte)
	}
	*box = b
	p.full.Put(box)
}
