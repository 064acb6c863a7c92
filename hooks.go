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

// evictInBackground runs the Evict hook on a goroutine of its own, where it can
// block without holding up other pools.
func (e *engine[T]) evictInBackground(gone []T) {
	if len(gone) == 0 {
		e.evicting.Store(false)
		return
	}
	e.backlog.add(gone)
	go func() {
		defer e.evicting.Store(false)
		for next := e.backlog.take(1); len(next) > 0; next = e.backlog.take(1) {
			e.turnAway(next[0])
		}
	}()
}

// A backlog is the values that the background has yet to run Evict for. Clear
// takes it over: it cannot wait for that goroutine, which may be its caller.
type backlog[T any] struct {
	mu     sync.Mutex
	values []T
}

func (b *backlog[T]) add(values []T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.values = append(b.values, values...)
}

// take removes up to n values.
func (b *backlog[T]) take(n int) (taken []T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if n >= len(b.values) {
		taken, b.values = b.values, nil
	} else {
		taken, b.values = b.values[:n], b.values[n:]
	}
	return taken
}

// each calls f for every value, also after a call panics; the first panic then goes on.
func each[T any](values []T, f func(T)) {
	next := 0
	defer func() {
		for next < len(values) {
			func() {
				defer func() { _ = recover() }()
				next++
				f(values[next-1])
			}()
		}
	}()
	for next < len(values) {
		next++
		f(values[next-1])
	}
}
