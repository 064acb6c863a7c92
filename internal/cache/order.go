//go:build go1.26

package cache

// An Order is the values that a Get wants. It goes from cache to cache until it is
// filled. One pointer to it takes less of the goroutine's stack, in each call on the
// way, than its parts would.
type Order[T any] struct {
	Values []T // any beyond Need are filled only with values that were used recently
	Need   int
	Got    int
}

// Lacks returns how many values are still needed. It may be negative.
func (o *Order[T]) Lacks() int { return o.Need - o.Got }
