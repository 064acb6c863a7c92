package repool

import "sync"

// hooks are runs of Evict that wait until no lock is held and the books are right.
type hooks []func()

func (h *hooks) add(run func()) { *h = append(*h, run) }

func (h *hooks) run() {
	if len(*h) > 0 {
		each(*h, func(run func()) { run() })
	}
}

// evictInBackground runs the Evict hook for the backlog on a goroutine of its own,
// where it can block without holding up other pools. The caller has set evicting.
func (e *engine[T]) evictInBackground() {
	if e.backlog.empty() {
		e.evicting.Store(false)
		return
	}
	go func() {
		defer e.evictInBackground() // the hook may end this goroutine early
		for v, ok := e.backlog.next(); ok; v, ok = e.backlog.next() {
			e.turnAway(v)
		}
	}()
}

// A backlog is the values that the background has yet to run Evict for. Clear
// takes it over: it cannot wait for that goroutine, which may be its caller. Values
// enter it under their cache's lock, so that Clear finds them in one or the other.
type backlog[T any] struct {
	mu     sync.Mutex // taken after a ledger's, never before
	values []T
}

func (b *backlog[T]) add(values []T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.values = append(b.values, values...)
}

func (b *backlog[T]) empty() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.values) == 0
}

// next removes the oldest value, if there is one.
func (b *backlog[T]) next() (v T, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.values) == 0 {
		b.values = nil
		return v, false
	}
	v, b.values[0] = b.values[0], v
	b.values = b.values[1:]
	return v, true
}

func (b *backlog[T]) takeAll() (values []T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	values, b.values = b.values, nil
	return values
}

// each calls f for every value, also after a call panics or ends the goroutine.
// The first panic then goes on.
func each[T any](values []T, f func(T)) {
	defer finish(&values, f)
	for len(values) > 0 {
		v := values[0]
		values = values[1:]
		f(v)
	}
}

// finish is the rest of an each that was cut short. It swallows panics.
func finish[T any](values *[]T, f func(T)) {
	if len(*values) == 0 {
		return
	}
	defer finish(values, f) // nothing recovers from runtime.Goexit
	for len(*values) > 0 {
		v := (*values)[0]
		*values = (*values)[1:]
		func() {
			defer func() { _ = recover() }()
			f(v)
		}()
	}
}
