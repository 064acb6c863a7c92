package probe

import (
	"sync/atomic"
	"unsafe"
)

// An array that is reset before its Put has no length to say how much of it was used.
// So one Put notes a few of its words, and the next looks which have changed.
//
// A user may write the same words again. So where the array is surely the value's own,
// they are inverted first. They lie past its length, where a program finds only what
// an earlier user left. It may rely on zeros there, so outside a buffer those are
// left alone, and say nothing.
type marks struct {
	value  atomic.Uintptr // whose array is marked; 0 if none
	busy   flag
	array  uintptr
	weight int64 // of the sample

	inverted bool
	words    [maxMarks]uint32 // 0 if it says nothing

	// What the last use that changed anything needed. One that changes nothing has
	// most likely written the same.
	least, most uintptr
}

const maxMarks = 96

// markOffset returns where mark i lies: at the start, and then four in each doubling.
func markOffset(i int) uint64 { return uint64(4+i%4)<<(3+i/4) - 32 }

func (a *array) mark(i int) *uint32 {
	if i == maxMarks || markOffset(i)+4 > uint64(a.capacity) {
		return nil
	}
	return (*uint32)(unsafe.Add(a.at, markOffset(i)))
}

func (s *sizeSamples) marksOf(value uintptr) *marks { return &s.marks[scatter(value, len(s.marks))] }

func (m *marks) place(value uintptr, a *array, weight int64) {
	if uintptr(a.at)%4 != 0 || !m.busy.set() {
		return
	}
	defer m.busy.clear()
	if m.array != uintptr(a.at) {
		m.array, m.least, m.most = uintptr(a.at), 0, a.capacity
	}
	m.weight, m.inverted = weight, a.surelyOwn && a.ref.plainElems
	for i := 0; a.mark(i) != nil; i++ {
		word := a.mark(i)
		if m.inverted && (*word != 0 || a.ref.buffer) {
			*word = ^*word | 1<<(i%32)
		}
		m.words[i] = *word
	}
	m.value.Store(value)
}

// read returns how many bytes of the array were used: at least and at most. The
// weight is 0 if the marks are not this value's.
func (m *marks) read(value uintptr, a *array) (least, most uintptr, weight int64) {
	if !m.busy.set() {
		return 0, 0, 0
	}
	defer m.busy.clear()
	switch {
	case !m.value.CompareAndSwap(value, 0):
		return 0, 0, 0
	case m.array != uintptr(a.at): // it has grown
		return a.capacity / 2, a.capacity, m.weight
	}
	most = a.capacity
	for i := 0; a.mark(i) != nil; i++ {
		if offset := uintptr(markOffset(i)); *a.mark(i) != m.words[i] {
			least, most = offset+1, a.capacity
		} else if m.words[i] != 0 {
			most = min(most, offset)
		}
	}
	if least > 0 || m.inverted {
		m.least, m.most = least, most
	}
	return m.least, m.most, m.weight
}
