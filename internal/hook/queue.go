//go:build go1.26

package hook

import "sync"

// A Queue holds values that wait for a hook in the background. It is safe for
// concurrent use.
type Queue[T any] struct {
	mu     sync.Mutex
	values []T
}

// Add adds values.
func (q *Queue[T]) Add(values []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.values = append(q.values, values...)
}

// Empty reports whether no value waits.
func (q *Queue[T]) Empty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.values) == 0
}

// TakeAll removes the values that still wait.
func (q *Queue[T]) TakeAll() (values []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	values, q.values = q.values, nil
	return values
}

// Drain calls f for each value and then done. It does so on a goroutine of its
// own, where f can block without holding up the caller.
func (q *Queue[T]) Drain(f func(T), done func()) {
	if q.Empty() {
		done()
		return
	}
	go func() {
		defer q.Drain(f, done) // f may end this goroutine early
		for v, ok := q.next(); ok; v, ok = q.next() {
			f(v)
		}
	}()
}

func (q *Queue[T]) next() (v T, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.values) == 0 {
		q.values = nil
		return v, false
	}
	v, q.values[0] = q.values[0], v
	q.values = q.values[1:]
	return v, true
}
