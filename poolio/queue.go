//go:build go1.26

package poolio

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/repool-go/repool"
)

const (
	// A new block is as large as all that its queue holds, within these limits.
	// So a large queue has few blocks, and wastes at most one of them.
	minBlock = 4 << 10
	maxBlock = 64 << 10

	// smallBlock makes a queue 1 KiB, with the allocator's header.
	smallBlock = 920

	// mediumBlock stays with its queue. From the pool of blocks, replies of 1 to 8 KiB took
	// half as long again.
	mediumBlock = 8 << 10

	// maxIdleList is the most blocks that an idle queue keeps room for.
	maxIdleList = 128
)

var (
	blocks = repool.Slices[byte]{Name: "poolio/blocks"}

	// Queues are small and all alike. A Size would make a short message a fifth slower.
	queues = repool.Pool[*queue]{Name: "poolio/Buffer", New: newQueue}

	// These are for a first write that is too long for the small block.
	mediumQueues = repool.Pool[*queue]{
		Name: "poolio/blocks",
		New:  newMediumQueue,
		Size: func(*queue) int { return mediumBlock },
	}
)

// A queue is the content of a Buffer. A block's length is what was written to it.
// Only the tail may be empty.
type queue struct {
	ticket    uint64 // see claim
	clean     bool   // the tail's room holds nothing of another user's
	grown     bool   // it has had a block from a pool
	spoiled   bool   // it must not be reused: see replace
	first     int32  // full[first:] are the blocks before the tail
	tail      []byte // the block that is being written
	offset    int    // bytes that have been read from the oldest block
	fullBytes int    // in full[first:]

	// The queue's own block is its first, unless the user has a pool. With it, a short
	// message costs one Get and one Put. The fields above are all that such a message
	// needs, and fill one cache line with medium.
	medium *[mediumBlock]byte // if it is nil, the own block is small
	small  [smallBlock]byte

	full [][]byte
	pool *repool.Slices[byte] // the user's, or nil
}

func newQueue() *queue {
	q := new(queue)
	q.tail = q.own()
	return q
}

func newMediumQueue() *queue {
	q := &queue{medium: new([mediumBlock]byte)}
	q.tail = q.own()
	return q
}

func (q *queue) own() []byte {
	if q.medium != nil {
		return q.medium[:0]
	}
	return q.small[:0]
}

func (q *queue) owns(block []byte) bool { return unsafe.SliceData(block) == unsafe.SliceData(q.own()) }

// begin empties a queue that was idle, and returns it. Its blocks will come from
// pool, unless that is nil.
func (q *queue) begin(pool *repool.Slices[byte]) *queue {
	q.tail = q.tail[:0]
	q.offset, q.clean = 0, false
	if pool != nil {
		q.pool, q.tail = pool, nil
	}
	return q
}

func (q *queue) len() int          { return q.fullBytes + len(q.tail) - q.offset }
func (q *queue) room() int         { return cap(q.tail) - len(q.tail) }
func (q *queue) hasOneBlock() bool { return q.fullBytes == 0 }

// head returns the unread bytes of the oldest block. It has no capacity beyond
// them, since an earlier user's bytes may lie there.
func (q *queue) head() []byte {
	block := q.tail
	if !q.hasOneBlock() {
		block = q.full[q.first]
	}
	return block[q.offset:len(block):len(block)]
}

func (q *queue) oldest() *[]byte {
	if q.hasOneBlock() {
		return &q.tail
	}
	return &q.full[q.first]
}

// replace moves the bytes of one of q's blocks to another, and leaves the old one to the
// collector. It follows a Read or Write that failed or panicked. Such a call may have
// left a goroutine that still uses the block, as Go's own HTTP/2 server once did.
func (q *queue) replace(block *[]byte) {
	old := *block
	*block = append(q.allocate(len(old))[:0], old...)
	q.clean, q.grown = false, true
	if q.owns(old) {
		q.spoiled = true
	} else if q.pool != nil && q.pool.Wipe {
		clear(old[:cap(old)])
	}
}

// unread yields the unread bytes, a block at a time.
func (q *queue) unread(yield func([]byte) bool) {
	skip := q.offset
	for _, block := range q.full[q.first:] {
		if !yield(block[skip:]) {
			return
		}
		skip = 0
	}
	yield(q.tail[skip:])
}

// advance drops n bytes of the head.
func (q *queue) advance(n int) {
	q.offset += n
	if !q.hasOneBlock() && q.offset == len(q.full[q.first]) {
		q.dropHead()
	}
}

func (q *queue) dropHead() {
	block := q.full[q.first]
	q.full[q.first] = nil
	q.first++
	q.fullBytes -= len(block)
	q.offset = 0
	q.free(block)
}

// truncate keeps the first n unread bytes. n must be from 1 to q.len().
func (q *queue) truncate(n int) {
	for q.offset+n <= q.fullBytes {
		q.free(q.tail)
		last := len(q.full) - 1
		q.tail, q.clean = q.full[last], false
		q.full = slices.Delete(q.full, last, last+1)
		q.fullBytes -= len(q.tail)
	}
	q.tail = q.tail[:q.offset+n-q.fullBytes]
}

// extend adds n bytes of the tail's room to the queue.
func (q *queue) extend(n int) { q.tail = q.tail[:len(q.tail)+n] }

// write appends data, and starts new blocks as it needs them.
func (q *queue) write(data []byte) {
	if len(q.tail) == 0 && len(data) > cap(q.tail) {
		q.grow(len(data)) // one block is better than two
	}
	for {
		n := copy(q.tail[len(q.tail):cap(q.tail)], data)
		if q.extend(n); n == len(data) {
			return
		}
		data = data[n:]
		q.grow(len(data))
	}
}

// cleanSpace returns the tail's room, which is at least n bytes, for a Reader to
// fill. A Reader may look at it, or report bytes that it did not write, so an
// earlier user's bytes are cleared first.
func (q *queue) cleanSpace(n int) []byte {
	if q.room() < n {
		q.grow(n)
	}
	space := q.tail[len(q.tail):cap(q.tail)]
	if !q.clean {
		clear(space)
		q.clean = true
	}
	return space
}

// grow starts a new tail, for a writer that has n more bytes.
func (q *queue) grow(n int) {
	block := q.allocate(max(n, q.len()))
	if len(q.tail) == 0 {
		q.free(q.tail)
	} else {
		if int(q.first) > len(q.full)/2 {
			q.full, q.first = slices.Delete(q.full, 0, int(q.first)), 0
		}
		q.full = append(q.full, q.tail)
		q.fullBytes += len(q.tail)
	}
	q.tail, q.clean, q.grown = block[:0], false, true
}

// blockSize rounds n up to one of a few sizes, so that blocks are often reused.
func blockSize(n int) int { return 1 << bits.Len(uint(min(max(n, minBlock), maxBlock)-1)) }

func (q *queue) allocate(n int) []byte {
	if q.pool == nil {
		return blocks.Get(blockSize(n))
	}
	n = blockSize(n)
	if limit := q.pool.MaxCap; limit > 0 {
		n = min(n, max(limit, bytes.MinRead)) // a larger block would not be kept
	}
	return q.pool.Get(n)
}

func (q *queue) free(block []byte) {
	if q.pool != nil {
		q.pool.Put(block)
	} else if !q.owns(block) {
		blocks.Put(block)
	}
}

// release gives every block back, and q itself unless that is spoiled.
func (q *queue) release() {
	if q.grown {
		if q.freeAll(); q.spoiled {
			return
		}
	}
	from := &queues
	if q.medium != nil {
		from = &mediumQueues
	}
	from.Put(q)
}

func (q *queue) freeAll() {
	for !q.hasOneBlock() {
		q.dropHead()
	}
	q.free(q.tail)
	q.tail, q.full, q.first, q.pool = q.own(), q.full[:0], 0, nil
	q.grown = false
	if cap(q.full) > maxIdleList {
		q.full = nil
	}
}
