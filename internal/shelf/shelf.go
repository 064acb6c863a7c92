//go:build go1.26

// Package shelf is the second tier of a pool. It holds a processor's idle values that
// are not on its stack, and records how many of them have been needed.
package shelf

import "slices"

// A Shelf holds values, the oldest first. They come and go at the new end, and age
// off the old one. It is not safe for concurrent use.
type Shelf[T any] struct {
	Sized bool // each value has a size

	values, array    []T // a part of the array, which is zero elsewhere
	sizes, sizeArray []int
	peak             int // most values since the last Trim, less those evicted
}

// Len returns the number of values.
func (s *Shelf[T]) Len() int { return len(s.values) }

// Values returns the values, which stay on the shelf.
func (s *Shelf[T]) Values() []T { return s.values }

// Reserve makes room for n more values.
func (s *Shelf[T]) Reserve(n int) {
	if len(s.values)+n > cap(s.values) {
		s.makeRoom(n)
	}
}

// makeRoom reuses the slots that evictions have left at the old end, if there are
// enough of them to pay for moving the values.
func (s *Shelf[T]) makeRoom(n int) {
	have, vacant := len(s.values), cap(s.array)-cap(s.values)
	if vacant+n < have || have+n > cap(s.array) {
		s.resize(max(have+n, 2*have))
		return
	}
	s.moveToFront()
	clear(s.array[have : have+vacant])
}

func (s *Shelf[T]) resize(n int) {
	s.array = slices.Grow([]T(nil), n)
	if s.Sized {
		s.sizeArray = slices.Grow([]int(nil), cap(s.array))
	}
	s.moveToFront()
}

func (s *Shelf[T]) moveToFront() {
	s.values = append(s.array[:0], s.values...)
	s.sizes = append(s.sizeArray[:0], s.sizes...)
}

// Push adds n slots at the new end, for the caller to fill.
func (s *Shelf[T]) Push(n int) (values []T, sizes []int) {
	s.Reserve(n)
	from, to := len(s.values), len(s.values)+n
	s.peak = max(s.peak, to)
	s.values = s.values[:to]
	if s.Sized {
		s.sizes = s.sizes[:to]
		sizes = s.sizes[from:]
	}
	return s.values[from:], sizes
}

// Pop removes the n newest values. The caller must zero them.
func (s *Shelf[T]) Pop(n int) (values []T, sizes []int) {
	left := len(s.values) - n
	s.values, values = s.values[:left], s.values[left:]
	if s.Sized {
		s.sizes, sizes = s.sizes[:left], s.sizes[left:]
	}
	return values, sizes
}

// PopOldest removes the n oldest values. The caller must zero them.
func (s *Shelf[T]) PopOldest(n int) (values []T, sizes []int) {
	values, s.values = s.values[:n], s.values[n:]
	if s.Sized {
		sizes, s.sizes = s.sizes[:n], s.sizes[n:]
	}
	s.peak -= n
	return values, sizes
}

// NewestWithin returns how many of the n newest values fit in the given bytes, and
// their size in all.
func (s *Shelf[T]) NewestWithin(n int, bytes int64) (fit int, size int64) {
	if !s.Sized {
		return n, 0
	}
	for ; fit < n; fit++ {
		next := size + int64(s.sizes[len(s.sizes)-1-fit])
		if next > bytes {
			break
		}
		size = next
	}
	return fit, size
}

// OldestCovering returns how many of the oldest values add up to the given bytes.
func (s *Shelf[T]) OldestCovering(bytes int64) (n int) {
	for ; n < len(s.sizes) && bytes > 0; n++ {
		bytes -= int64(s.sizes[n])
	}
	return n
}

// Unused reports whether the shelf has held nothing since the last Trim, except values
// that were evicted.
func (s *Shelf[T]) Unused() bool { return s.peak == 0 }

// Trim gives back an array that is far larger than its use since the last Trim, plus slack.
func (s *Shelf[T]) Trim(slack int) {
	if cap(s.array) > 4*(s.peak+slack) {
		s.resize(s.peak)
	}
	s.peak = len(s.values)
}

// Total adds up sizes.
func Total(sizes []int) (bytes int64) {
	for _, size := range sizes {
		bytes += int64(size)
	}
	return bytes
}
