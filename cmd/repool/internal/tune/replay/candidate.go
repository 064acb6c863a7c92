package replay

import "math"

// A Kind is a way to get memory.
type Kind string

const (
	NoPool   Kind = "no pool"
	SyncPool Kind = "sync.Pool"
	Buffers  Kind = "Buffers"
	Slices   Kind = "Slices"
	Blocks   Kind = "poolio.Buffer"
	Pool     Kind = "Pool"
)

// A Candidate is a kind of pool with its settings. A setting of 0 is left unset.
type Candidate struct {
	Kind     Kind
	FirstCap int64 // SyncPool: the capacity of a new buffer
	MaxCap   int64 // SyncPool, Slices: the largest capacity kept
	Budget   int64 // Buffers, Slices, Blocks
	MaxIdle  int64 // Pool

	// Opaque values are not buffers: any of them serves any request.
	Opaque bool
}

// Limit returns the Budget or MaxIdle, or 0.
func (c Candidate) Limit() int64 { return max(c.Budget, c.MaxIdle) }

// WithLimit returns c with the limit that its kind has.
func (c Candidate) WithLimit(n int64) Candidate {
	if c.Kind == Pool {
		c.MaxIdle = n
	} else {
		c.Budget = n
	}
	return c
}

func (c Candidate) scaledDown(by float64) Candidate {
	c.Budget = int64(math.Ceil(float64(c.Budget) / by))
	c.MaxIdle = int64(math.Ceil(float64(c.MaxIdle) / by))
	return c
}

// A pool is a candidate at work. It keeps its heap's account of what is
// allocated and idle.
type pool interface {
	get(size int64) (v value, hit bool)
	put(value)
	advance(now float64) // to a time in seconds, no earlier than the last
}

func (c Candidate) newPool(h *heap) pool {
	switch c.Kind {
	case SyncPool:
		return &syncPool{Candidate: c, heap: h}
	case Buffers, Pool:
		return newBufferPool(c, h)
	case Slices:
		return newSlicePool(c, h)
	case Blocks:
		return newBlockPool(c, h)
	}
	return noPool{h}
}

type noPool struct{ *heap }

func (p noPool) get(size int64) (value, bool) { return p.make(size), false }
func (noPool) put(value)                      {}
func (noPool) advance(float64)                {}
