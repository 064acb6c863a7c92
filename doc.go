//go:build go1.26

// Package repool reuses memory in a way that you can measure, bound and trust.
//
//   - [Pool] holds values of any type. It is sync.Pool with types, hooks, limits
//     and counters.
//   - [Local] is one goroutine's own cache in front of a Pool.
//   - [Slices] holds slices of any capacity, in size classes.
//   - [Buffers] holds bytes.Buffers, and learns which are worth keeping.
//   - A [Budget] bounds the idle bytes of several pools together.
//   - [Stats] and [All] say what pools are doing.
//   - [ReleaseToOS] hands what pools let go back to the operating system.
//
// A garbage collection does not empty a pool. A value is removed when no Get has
// needed it for IdleTimeout, or sooner if the program is near its GOMEMLIMIT. You
// never need to close a pool. An unreachable one is collected with its values.
//
// For compressors, and for output of unknown length, start with package
// [github.com/repool-go/repool/poolio]. It has no Put to get wrong.
//
// Pools work inside and across testing/synctest bubbles, and age on real time. A
// pooled channel or timer must not cross a bubble: that is Go's rule.
//
// The build tag purego gives the same pools without go:linkname, at some cost in
// speed.
package repool
