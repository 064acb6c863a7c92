package repool

import "slices"

// A shelf is the second tier: the rest of a processor's idle values, coldest
// first. Values come and go at the hot end, a magazine (one stack's load) at a
// time, and age off the cold end. Its cache's lock guards it.
type shelf[T any] struct {
	values []T   // zero from len to cap
	sizes  []int // of each value, if sized
	sized  bool
	peak   int // most values since the last trim, less those evicted
	spent  int // slots lost off the cold end of the array
}

func (s *shelf[T]) len() int { return len(s.values) }

// reserve makes room for n more values.
func (s *shelf[T]) reserve(n int) {
	if have := len(s.values); have+n > cap(s.values) {
		s.resize(max(have+n, 2*have))
	}
}

func (s *shelf[T]) resize(n int) {
	s.values = append(slices.Grow([]T(nil), n), s.values...)
	if s.sized {
		s.sizes = append(slices.Grow([]int(nil), cap(s.values)), s.sizes...)
	}
	s.spent = 0
}

// push adds n slots at the hot end for the caller to fill.
func (s *shelf[T]) push(n int) (values []T, sizes []int) {
	s.reserve(n)
	from, to := len(s.values), len(s.values)+n
	s.peak = max(s.peak, to)
	s.values = s.values[:to]
	if s.sized {
		s.sizes = slices.Grow(s.sizes, n)[:to]
		sizes = s.sizes[from:]
	}
	return s.values[from:], sizes
}

// pop removes the n hottest values. The caller must zero them.
func (s *shelf[T]) pop(n int) (values []T, sizes []int) {
	left := len(s.values) - n
	s.values, values = s.values[:left], s.values[left:]
	if s.sized {
		s.sizes, sizes = s.sizes[:left], s.sizes[left:]
	}
	return values, sizes
}

// popCold removes the n coldest values. The caller must zero them.
func (s *shelf[T]) popCold(n int) (values []T, sizes []int) {
	values, s.values = s.values[:n], s.values[n:]
	if s.sized {
		sizes, s.sizes = s.sizes[:n], s.sizes[n:]
	}
	s.peak -= n
	s.spent += n
	return values, sizes
}

// hotWithin returns how many of the n hottest values fit in so many bytes.
func (s *shelf[T]) hotWithin(n int, bytes int64) int {
	if !s.sized {
		return n
	}
	for i := range n {
		if bytes -= int64(s.sizes[len(s.sizes)-1-i]); bytes < 0 {
			return i
		}
	}
	return n
}

// coldCovering returns how many of the coldest values make up so many bytes.
func (s *shelf[T]) coldCovering(bytes int64) (n int) {
	for ; n < len(s.sizes) && bytes > 0; n++ {
		bytes -= int64(s.sizes[n])
	}
	return n
}

// trim gives back an array that is far larger than its use since the last trim.
func (s *shelf[T]) trim() {
	if s.spent+cap(s.values) > 4*(s.peak+maxDepth) {
		s.resize(s.peak)
	}
	s.peak = len(s.values)
}

func total(sizes []int) (bytes int64) {
	for _, size := range sizes {
		bytes += int64(size)
	}
	return bytes
}
