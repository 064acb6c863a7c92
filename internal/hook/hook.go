//go:build go1.26

// Package hook runs users' Evict functions, which may block, panic or end their
// goroutine. Each value gets its call all the same.
package hook

// Pending are calls that wait until no lock is held and the counts are right.
type Pending []func()

// Add adds calls.
func (p *Pending) Add(calls ...func()) { *p = append(*p, calls...) }

// Run makes the calls.
func (p *Pending) Run() {
	if len(*p) > 0 {
		Each(*p, func(call func()) { call() })
	}
}

// Each calls f for every value, also after a call panics or ends the goroutine.
// The first panic then goes on.
func Each[T any](values []T, f func(T)) {
	defer finish(&values, f)
	for len(values) > 0 {
		v := values[0]
		values = values[1:]
		f(v)
	}
}

// finish is the rest of an Each that was cut short. It swallows panics.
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
