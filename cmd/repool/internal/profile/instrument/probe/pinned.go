package probe

import (
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// An idle value may keep far more alive than it holds, through a field or a slice
// element that its last user left set. That it leads to much memory proves nothing:
// the program may be using that too. Only the collector can say. So as the process
// exits, the values that look suspect are let go one pool at a time, and what each
// collection then frees is what they kept alive.

const (
	leastPinned = 256 << 10
	maxSuspects = 8 // pools; each costs a collection
)

// recentValues are a few that were Put in the last two collections.
type recentValues struct {
	spinLock
	values [4]struct {
		value any
		own   uintptr // of the bytes that it leads to
		epoch uint32
	}
	clear func() // empties a repool pool, which collections do not; may be nil
}

// pinned is what the measurement found.
type pinned struct {
	bytes atomic.Int64
	by    string // the field that led to most of it
	stale bool   // it is a slice's elements past its length
}

func (v *recentValues) add(value any, m *meter, identity uintptr) {
	if roomAt(dataWord(value)) == 0 { // the library's boxes are on its stack
		return
	}
	v.lock()
	defer v.unlock()
	slot := &v.values[scatter(identity, len(v.values))]
	// At a first look, what the value built for itself cannot be told from leftovers.
	if slot.own = m.own; dataWord(slot.value) != dataWord(value) {
		slot.own = m.total
	}
	slot.value, slot.epoch = value, epoch.Load()
}

// expireRecentValues runs as a collection begins, with the world stopped.
func expireRecentValues() {
	now := epoch.Load()
	for _, r := range allRows() {
		for i := range r.recent.values {
			if slot := &r.recent.values[i]; now-slot.epoch >= 2 {
				slot.value = nil
			}
		}
	}
}

// A suspect is a pool whose values lead to much memory that is not theirs.
type suspect struct {
	row        *row
	values     [4]any
	own, leads uintptr
}

func measurePinned(rows []*row) {
	var suspects []*suspect
	for _, r := range rows {
		if s := r.suspect(); s.leads >= leastPinned && len(suspects) < maxSuspects {
			suspects = append(suspects, s)
		}
	}
	if suspects == nil {
		return
	}
	for _, s := range suspects {
		if s.row.recent.clear != nil {
			s.row.recent.clear()
		}
	}
	runtime.GC() // with the next, this empties every sync.Pool
	runtime.GC()
	live := liveHeap()
	for _, s := range suspects {
		s.values = [4]any{}
		before := live
		live = liveHeap()
		if freed := min(before-live-int64(s.own), int64(s.leads)); freed >= leastPinned {
			s.row.pinned.bytes.Store(freed)
		}
	}
}

func liveHeap() int64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func (r *row) suspect() *suspect {
	s := &suspect{row: r}
	r.recent.lock()
	recent := r.recent.values
	r.recent.unlock()

	var most uintptr
	for i, slot := range recent {
		value, own := slot.value, slot.own
		if value == nil {
			continue
		}
		s.values[i] = value
		s.own += own

		w := walk{pool: r.pool.Load()}
		by, stale, bytes := w.heaviestField(value)
		if w.total > own {
			s.leads += w.total - own
		}
		if bytes > most {
			most, r.pinned.by, r.pinned.stale = bytes, by, stale
		}
	}
	return s
}

// A walk adds up the heap that some words lead to. It takes every word for a pointer.
// The program may still be running, so it reads them as numbers and trusts none.
type walk struct {
	pool  uintptr
	seen  map[uintptr]bool
	total uintptr
}

const maxWalked = 1 << 16 // objects

// from returns how many bytes the words add.
func (w *walk) from(at, size uintptr) uintptr {
	before := w.total
	for queue := []struct{ at, size uintptr }{{at, size}}; len(queue) > 0; queue = queue[1:] {
		for offset := uintptr(0); offset+wordSize <= queue[0].size && len(w.seen) < maxWalked; offset += wordSize {
			word := wordAt(queue[0].at + offset)
			head, rest := heapRoom(word)
			start := word - head
			if rest == 0 || w.seen[start] || w.pool-start < head+rest { // it holds the pool
				continue
			}
			w.seen[start] = true
			if w.total += head + rest; mayHoldPointers(start) {
				queue = append(queue, struct{ at, size uintptr }{start, head + rest})
			}
		}
	}
	return w.total - before
}

// heaviestField walks from each field of a value, and returns the one that adds most.
func (w *walk) heaviestField(value any) (name string, stale bool, most uintptr) {
	t, base := reflect.TypeOf(value), dataWord(value)
	w.seen = map[uintptr]bool{}
	if t.Kind() == reflect.Pointer {
		head, rest := heapRoom(uintptr(base))
		t, w.seen[uintptr(base)-head], w.total = t.Elem(), true, head+rest
	} else if t.Kind() == reflect.Map {
		word := uintptr(base)
		return "", false, w.from(addressOf(&word), wordSize)
	}
	if roomAt(base) < t.Size() {
		return "", false, 0
	}
	note := func(field string, isStale bool, bytes uintptr) {
		if bytes > most {
			name, stale, most = field, isStale, bytes
		}
	}
	visit := func(field string, t reflect.Type, at unsafe.Pointer) {
		if t.Kind() == reflect.Slice {
			array, length, capacity := sliceAt(at, t.Elem().Size())
			if head, rest := heapRoom(uintptr(array)); rest > 0 && mayHoldPointers(uintptr(array)) {
				w.seen[uintptr(array)-head] = true
				w.total += head + rest
				note(field, false, w.from(uintptr(array), length))
				note(field, true, w.from(uintptr(array)+length, capacity-length))
			}
		}
		note(field, false, w.from(uintptr(at), t.Size()))
	}
	if t.Kind() != reflect.Struct {
		visit("", t, base)
		return name, stale, most
	}
	for i := range t.NumField() {
		f := t.Field(i)
		visit(f.Name, f.Type, unsafe.Add(base, f.Offset))
	}
	return name, stale, most
}
