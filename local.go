package repool

// A Local is one goroutine's own cache in front of a Pool: a hit takes no
// synchronisation at all. It is not safe for concurrent use.
//
// To the Pool, what a Local holds is in use: it does not age and is under no
// limit. A Local's hits are not counted. Its refills count as Gets, its spills as
// Puts, and a value that Keep turns away as a Put that was Rejected. What is never
// flushed is never Evicted.
type Local[T any] struct {
	values   []T // zero from len to cap
	pool     *Pool[T]
	engine   *engine[T]
	hookless bool
	_        noCopy
}

// Local returns a new, empty Local in front of p.
func (p *Pool[T]) Local() *Local[T] {
	return &Local[T]{
		values:   make([]T, 0, slotsIn[T](maxSlotBytes)),
		pool:     p,
		engine:   p.started(),
		hookless: p.Keep == nil && p.Reset == nil,
	}
}

// Get returns one of l's values, or else one from the Pool.
func (l *Local[T]) Get() (v T) {
	last := len(l.values) - 1
	if last < 0 {
		return l.refill()
	}
	v, l.values[last] = l.values[last], v
	l.values = l.values[:last]
	return v
}

// refill takes the value that is needed, and up to half a load of spare ones.
func (l *Local[T]) refill() T {
	home := l.engine.home()
	got := l.engine.fetch(home, l.values[:cap(l.values)/2], 1)
	if got == 0 {
		return l.engine.make(home)
	}
	l.values = l.values[:got]
	return l.Get()
}

// Put runs the Pool's Keep and Reset, and keeps v. When l is full, it spills half
// of its values to the Pool, where only Size is run.
func (l *Local[T]) Put(v T) {
	if !l.hookless || startsWithZero(&v) || len(l.values) == cap(l.values) {
		l.putSlow(v)
		return
	}
	l.values = append(l.values, v)
}

func (l *Local[T]) putSlow(v T) {
	if !l.pool.accept(l.engine, v) {
		return
	}
	if len(l.values) == cap(l.values) {
		l.spill(len(l.values) / 2)
	}
	l.values = append(l.values, v)
}

// Flush hands all of l's values to the Pool. l stays usable.
func (l *Local[T]) Flush() { l.spill(0) }

// spill hands values to the Pool until only keep are left.
func (l *Local[T]) spill(keep int) {
	if len(l.values) > keep && l.engine.takesBatches() {
		l.engine.putMany(l.values[keep:])
		l.values = l.values[:keep]
	}
	for len(l.values) > keep { // one at a time: Size and Evict may panic, or use l
		v := l.Get()
		l.engine.put(v, l.pool.sizeOf(v))
	}
}

// noCopy has go vet report a copy of the struct that it is in.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
