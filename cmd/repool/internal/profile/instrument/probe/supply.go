package probe

import (
	"reflect"
	"strings"
	"sync/atomic"
	"unsafe"
)

// supply is what the mode "check" notes of the values that a pool is given.
type supply struct {
	given    flag
	firstPut stack

	// Of the slices that New has made, in bytes. They count only while all are alike.
	madeLength, madeCapacity atomic.Uintptr
	varies                   atomic.Bool

	small      atomic.Int64 // Puts of a whole array with less capacity than that
	foundSmall flag
	smallPut   stack
}

// onlySlice returns the array of a value that is a slice or points to one, with its sizes in bytes.
func onlySlice(c *contents, value any) (array unsafe.Pointer, length, capacity uintptr) {
	s, base := c.typ, dataWord(value)
	if c.inner != nil {
		s, base = c.inner, c.at
	}
	if s == nil || s.size != unsafe.Sizeof(sliceHeader{}) || len(s.refs) != 1 || s.refs[0].kind != reflect.Slice {
		return nil, 0, 0
	}
	return s.refs[0].slice(base)
}

func (s *supply) made(c *contents, value any) {
	_, length, capacity := onlySlice(c, value)
	if earlier := s.madeCapacity.Swap(capacity); capacity == 0 || earlier != 0 && earlier != capacity {
		s.varies.Store(true)
	}
	s.madeLength.Store(length)
}

func (s *supply) put(c *contents, value any, put *stack) {
	if s.given.set() {
		s.firstPut = *put
	}
	array, _, capacity := onlySlice(c, value)
	if head, _ := heapRoom(uintptr(array)); 0 < capacity && capacity < s.madeCapacity.Load() && head < leastHead { // a tail has its own note
		if s.foundSmall.set() {
			s.smallPut = *put
		}
		s.small.Add(1)
	}
}

// smallPuts returns how many arrays were smaller than those of New. That is certainly a fault
// if users count on the size: New gives its slices a length, or the pool is one class of several.
func (r *row) smallPuts() (n int64, certain bool) {
	if r.supply.varies.Load() {
		return 0, false
	}
	return r.supply.small.Load(), r.supply.madeLength.Load() > 0 || r.hasUsedSibling()
}

// unusedPuts returns how many values were given to a pool that could make its own, and was never
// asked for one. That is certainly a fault, unless the pool was filled ahead of its use.
func (r *row) unusedPuts() (n int64, certain bool) {
	const fewestPuts = 8
	hasNew := r.maker != 0 || r.kind == "repool.Pool"
	if r.supply.firstPut[0] == 0 || r.gets.Load() > 0 || r.puts.Load() < fewestPuts*r.pools.Load() || !hasNew || r.hasUsedSibling() {
		return 0, false
	}
	return r.puts.Load(), !r.supply.firstPut.setsUp()
}

// hasUsedSibling reports whether another pool with the same code for its New has had a Get.
func (r *row) hasUsedSibling() bool {
	for _, other := range allRows() {
		if other != r && r.maker != 0 && other.maker == r.maker && other.gets.Load() > 0 {
			return true
		}
	}
	return false
}

// setsUp reports whether one of the nearest callers of a pool is named for setting things up.
func (s *stack) setsUp() bool {
	const nearest = 3
	callers := s[s.poolFrames():]
	for _, pc := range callers[:min(len(callers), nearest)] {
		name := frameAt(pc).function
		_, name, _ = strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".") // without its package
		for part := range strings.SplitSeq(strings.ToLower(name), ".") {
			for _, word := range [...]string{"init", "new", "setup", "warm", "prewarm", "fill", "prefill", "prealloc", "prime", "seed"} {
				if strings.HasPrefix(part, word) {
					return true
				}
			}
		}
	}
	return false
}
