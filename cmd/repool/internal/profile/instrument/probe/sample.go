package probe

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

const (
	// Past so many Puts of a row, one in putPeriod is measured, and counts for as many.
	measuredPuts = 256
	putPeriod    = 128

	measuredNews = 16

	// The histogram has 16 buckets for each doubling, up to a tebibyte.
	bucketBits = 4
	maxSizeLog = 40
	buckets    = (maxSizeLog - bucketBits + 1) << bucketBits

	// An array is oversized if it is this large, and an eighth of it was enough.
	largeArray = 64 << 10
	slack      = 8
)

type sizeSamples struct {
	histogram [buckets]atomic.Int64 // of Puts
	oversized atomic.Int64          // Puts
	news      atomic.Int64
	newSize   atomic.Int64 // the largest of those

	owners  [64]owner
	windows [32]struct{ array, sum atomic.Uintptr }
}

// bucketOf returns the first bucket whose bound is size or more.
func bucketOf(size uintptr) int {
	n := min(max(uint64(size), 1), 1<<maxSizeLog) - 1
	shift := max(bits.Len64(n)-bucketBits-1, 0)
	return shift<<bucketBits + int(n>>shift)
}

func boundOf(bucket int) int64 {
	shift := max(bucket>>bucketBits-1, 0)
	return int64(bucket-shift<<bucketBits+1) << shift
}

func (r *row) sampleNew(value any) {
	if r.sizes.news.Load() >= measuredNews {
		return
	}
	r.sizes.news.Add(1)
	m := meter{row: r}
	m.measure(value)
	raise(&r.sizes.newSize, int64(m.total))
	learnOwnership(value)
}

// samplePut is told of the nth Put.
func (r *row) samplePut(value any, n int64) {
	if n <= measuredPuts {
		r.measurePut(value, 1)
	} else if cheaprand()%putPeriod == 0 {
		r.measurePut(value, putPeriod)
	}
}

// measurePut is apart from samplePut for the sake of its large frame.
func (r *row) measurePut(value any, weight int64) {
	m := meter{row: r}
	m.measure(value)
	r.sizes.histogram[bucketOf(m.total)].Add(weight)
	if r.sizes.isOversized(&m) {
		r.sizes.oversized.Add(weight)
	}
}

// isOversized reports whether a value is mostly an array that has grown, and
// that its last user needed little of.
func (s *sizeSamples) isOversized(m *meter) bool {
	a := m.largest
	if a.capacity < largeArray || a.capacity < m.total/2 || int64(a.capacity) <= 2*s.newSize.Load() {
		return false
	}
	if a.length > 0 {
		return a.length < a.capacity/slack
	}
	// It was reset before its Put. If a window on it has not changed since the
	// last look, no user has come that far.
	const windowSize = 512
	sum := memhash(unsafe.Add(a.at, a.capacity/slack), 0, windowSize)
	w := &s.windows[scatter(uintptr(a.at), len(s.windows))]
	sameArray, sameSum := w.array.Swap(uintptr(a.at)) == uintptr(a.at), w.sum.Swap(sum) == sum
	return sameArray && sameSum
}
