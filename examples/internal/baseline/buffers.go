// Package baseline has what repool is compared with: no pool, and sync.Pool as it
// is usually used. Both take the shape of repool's types, so that one service
// can run on all three.
package baseline

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// A tally counts what repool counts for itself.
type tally struct {
	gets, misses atomic.Uint64
}

func (t *tally) Stats() repool.Stats {
	return repool.Stats{Gets: t.gets.Load(), Misses: t.misses.Load()}
}

// A BufferPool is a [repool.Buffers], or something in its place.
type BufferPool interface {
	Get() *bytes.Buffer
	Put(*bytes.Buffer)
	Stats() repool.Stats
}

// Buffers returns ours if impl is repool, and otherwise a rival whose new
// buffers have the given capacity.
func Buffers(impl measure.Impl, ours BufferPool, capacity int) BufferPool {
	switch impl {
	case measure.None:
		return &newBuffers{capacity: capacity}
	case measure.Sync:
		return &syncBuffers{newBuffers: newBuffers{capacity: capacity}}
	}
	return ours
}

type newBuffers struct {
	tally
	capacity int
}

func (p *newBuffers) Get() *bytes.Buffer {
	p.gets.Add(1)
	p.misses.Add(1)
	return bytes.NewBuffer(make([]byte, 0, p.capacity))
}

func (*newBuffers) Put(*bytes.Buffer) {}

type syncBuffers struct {
	newBuffers
	idle sync.Pool
}

func (p *syncBuffers) Get() *bytes.Buffer {
	buf, ok := p.idle.Get().(*bytes.Buffer)
	if !ok {
		return p.newBuffers.Get()
	}
	p.gets.Add(1)
	return buf
}

func (p *syncBuffers) Put(buf *bytes.Buffer) {
	buf.Reset()
	p.idle.Put(buf)
}
