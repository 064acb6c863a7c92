package repool

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/proc"
)

// Buffers pools bytes.Buffers, and learns which capacities are worth keeping: a
// large buffer stays while requests fill a good part of it, and goes when they
// no longer do. It is safe for concurrent use.
//
// The zero value is ready. Set the fields before first use, and do not copy a
// Buffers after it.
type Buffers struct {
	// Name lists the pool in All.
	Name string

	// Budget bounds the idle bytes of this pool and of others.
	Budget *Budget

	// IdleTimeout is how long a buffer that no Get needs is kept. If it is 0,
	// that is five seconds. If it is negative, buffers do not age.
	IdleTimeout time.Duration

	stacks   stackTable // the engine's, if they can be private
	engine   atomic.Pointer[engine[*bytes.Buffer]]
	starting sync.Mutex
}

// Get returns an empty buffer.
func (b *Buffers) Get() *bytes.Buffer {
	if b.stacks.has(0) {
		id := proc.Pin()
		if b.stacks.has(id) {
			if s := b.stacks.at(id); s.canPop() {
				slot := s.pop(pointerSize)
				s.gets.add(1)
				buf := take[*bytes.Buffer](slot)
				proc.Unpin(id)
				return buf
			}
		}
		proc.Unpin(id)
	}
	buf, _ := b.started().get(true)
	return buf
}

// Put offers buf for reuse. It may come from anywhere, and need not be reset; a
// nil one is ignored. The caller must not use buf afterwards, nor any slice that
// it got from buf.
func (b *Buffers) Put(buf *bytes.Buffer) {
	if buf == nil {
		return
	}
	buf.Reset()
	size := buf.Cap()
	if size <= alwaysKeptBytes && b.stacks.has(0) {
		id := proc.Pin()
		if b.stacks.has(id) {
			if s := b.stacks.at(id); s.canPush() && s.noteSize(size) {
				slot := s.push(pointerSize)
				s.puts.add(1)
				store(slot, buf)
				proc.Unpin(id)
				return
			}
		}
		proc.Unpin(id)
	}
	b.put(buf)
}

// put is the end of Put, for every case.
func (b *Buffers) put(buf *bytes.Buffer) {
	e, size := b.started(), buf.Cap()
	if size > alwaysKeptBytes && !earnsItsKeep(memoryOf(buf), e.periods.Load()) {
		e.reject(buf)
		return
	}
	if e.privateDepth > 0 && b.stacks.outgrown(&e.stackTable) {
		e.share(&b.stacks)
	}
	e.put(buf, size)
}

// memoryOf returns the whole array of an empty buffer.
func memoryOf(buf *bytes.Buffer) []byte { return buf.AvailableBuffer()[:buf.Cap()] }

// Clear lets go of every idle buffer before it returns. If the pool has been busy
// on other processors, it stops the world for some microseconds.
func (b *Buffers) Clear() {
	if e := b.engine.Load(); e != nil {
		clearAll(e)
	}
}

// Stats returns the pool's counts. A buffer that was too large for its recent
// use counts as Rejected.
func (b *Buffers) Stats() Stats {
	s := Stats{Name: b.Name, Budget: b.Budget}
	if e := b.engine.Load(); e != nil {
		return s.with(e.books)
	}
	return s.with()
}

func (b *Buffers) started() *engine[*bytes.Buffer] {
	if e := b.engine.Load(); e != nil {
		return e
	}
	return b.start()
}

func (b *Buffers) start() *engine[*bytes.Buffer] {
	b.starting.Lock()
	defer b.starting.Unlock()
	if b.engine.Load() == nil {
		b.engine.Store(newEngine(settings[*bytes.Buffer]{
			name:        b.Name,
			budget:      b.Budget,
			idleTimeout: b.IdleTimeout,
			sized:       true,
			new:         func() *bytes.Buffer { return new(bytes.Buffer) },
			observer:    valueObserver[*bytes.Buffer](watcherOf(b, "repool.Buffers", b.Name)),
			checker: checker[*bytes.Buffer]{
				pool:    checkedPool(b.Name, "Buffers"),
				inspect: check.Of[*bytes.Buffer],
				poison:  func(buf *bytes.Buffer) { poisonAroundTidemark(memoryOf(buf)) },
			},
		}))
	}
	return b.engine.Load()
}
