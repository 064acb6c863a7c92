//go:build go1.26

package repool

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/fillmark"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/stack"
)

// Buffers pools bytes.Buffers, and learns which capacities are worth keeping. It keeps
// a large buffer only while some requests fill a quarter of it. It is safe for concurrent
// use.
//
// The zero value is ready. Set the fields before first use. It may be moved as a
// [Pool] may.
type Buffers struct {
	// Name lists the pool in All.
	Name string

	// Budget bounds the idle bytes of this pool and of others.
	Budget *Budget

	// IdleTimeout is how long a buffer that no Get needs is kept. If it is 0,
	// that is five seconds. If it is negative, buffers do not age.
	IdleTimeout time.Duration

	stacks   stack.Table // a copy of the engine's
	engine   atomic.Pointer[engine.Engine[*bytes.Buffer]]
	starting sync.Mutex
	demand   *fillmark.Demand // set before engine
}

// Get returns an empty buffer.
func (b *Buffers) Get() (buf *bytes.Buffer) {
	inline[byte](func() {
		var hit bool
		if buf, hit = stack.Get[*bytes.Buffer](&b.stacks); !hit {
			buf, _ = b.started().Get(&newBuffer)
		}
	})
	return buf
}

var newBuffer = func() *bytes.Buffer { return new(bytes.Buffer) }

// Put offers buf for reuse. It may come from anywhere, and need not be reset; a
// nil one is ignored. The caller must not use buf afterwards, nor any slice that
// it got from buf.
//
// Put resets buf. If its capacity is above 16 KiB, Put also writes 16 bytes into its
// array. So do not Put a bytes.NewBuffer(b) unless b is yours to give away.
func (b *Buffers) Put(buf *bytes.Buffer) {
	inline[byte](func() {
		if buf == nil {
			return
		}
		buf.Reset()
		size := buf.Cap()
		if size > fillmark.AlwaysKept && !b.stillNeeded(buf) {
			return
		}
		if !stack.PutSized(&b.stacks, buf, size) {
			b.started().Put(buf, size)
		}
	})
}

// stillNeeded rejects a large buffer that requests no longer fill.
func (b *Buffers) stillNeeded(buf *bytes.Buffer) bool {
	e := b.started()
	needed := b.demand.StillNeeded(memoryOf(buf), e.Periods())
	if !needed {
		e.Reject(buf, buf.Cap())
	}
	return needed
}

// memoryOf returns the whole array of an empty buffer.
func memoryOf(buf *bytes.Buffer) []byte { return buf.AvailableBuffer()[:buf.Cap()] }

// Clear lets go of every idle buffer before it returns.
func (b *Buffers) Clear() {
	if e := b.engine.Load(); e != nil {
		engine.Clear(e)
	}
}

// Stats returns the pool's counts. A buffer that was too large for its recent
// use counts as Rejected.
func (b *Buffers) Stats() Stats {
	s := Stats{Name: b.Name, Budget: b.Budget}
	if e := b.engine.Load(); e != nil {
		return s.of(e.Group())
	}
	return s.of()
}

func (b *Buffers) started() *engine.Engine[*bytes.Buffer] {
	e := b.engine.Load()
	if e == nil {
		e = b.start()
	}
	if b.stacks.Len() != e.Stacks().Len() {
		e.ShareStacks(&b.stacks)
	}
	return e
}

func (b *Buffers) start() *engine.Engine[*bytes.Buffer] {
	b.starting.Lock()
	defer b.starting.Unlock()
	if b.engine.Load() == nil {
		b.demand = new(fillmark.Demand)
		hook := observe.NewHook[*bytes.Buffer](observe.NewSubject(b, "Buffers", "", b.Name))
		hook.Poison = poisonBuffer
		b.engine.Store(engine.New(engine.Config[*bytes.Buffer]{
			Name:        b.Name,
			Budget:      b.Budget.inner(),
			IdleTimeout: b.IdleTimeout,
			Sized:       true,
			Hook:        hook,
		}, nil))
	}
	return b.engine.Load()
}

// poisonBuffer overwrites an idle buffer, except for its fill mark.
func poisonBuffer(buf *bytes.Buffer) {
	memory := memoryOf(buf)
	if len(memory) > fillmark.AlwaysKept {
		mark := fillmark.In(memory)
		defer func(saved [16]byte) { *mark = saved }(*mark)
	}
	observe.Poison(memory)
}
