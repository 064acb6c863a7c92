package probe

import (
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// An idle value may keep far more alive than it holds, through a field or a slice
// element that its last user left set. That such a leftover leads to much memory proves
// nothing: the program may be using that too. Only the collector can say. So as the
// process exits, the suspect values are let go one pool at a time, while what is their
// own is kept. What each collection then frees is what the leftovers kept alive.

const (
	leastPinned = 256 << 10
	maxSuspects = 8 // pools; each costs a collection
)

// recentValues are a few that were Put in the last two collections.
type recentValues struct {
	spinLock
	values [4]struct {
		value any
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

func (v *recentValues) add(value any, identity uintptr) {
	if roomAt(dataWord(value)) == 0 { // the library's boxes are on its stack
		return
	}
	v.lock()
	defer v.unlock()
	slot := &v.values[scatter(identity, len(v.values))]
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

// A suspect is a pool whose values have leftovers that lead to much memory.
type suspect struct {
	row    *row
	values [4]any
	own    []unsafe.Pointer
	size   uintptr // of the values themselves, and of the arrays that hold leftovers
	leads  uintptr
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
		if freed := min(before-live-int64(s.size), int64(s.leads)); freed >= leastPinned {
			s.row.pinned.bytes.Store(freed)
		}
	}
	runtime.KeepAlive(suspects)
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

	w := walk{pool: r.pool.Load(), seen: map[uintptr]bool{}}
	var most uintptr
	for i, slot := range recent {
		shape, base := shapeOfValue(slot.value), dataWord(slot.value)
		if shape != nil && shape.kind == reflect.Pointer {
			shape = shapeOf(shape.typ.Elem())
		} else if shape != nil && shape.direct {
			continue
		}
		if shape == nil || roomAt(base) < shape.size {
			continue
		}
		s.values[i] = slot.value
		s.size += w.pass(base)
		for _, refs := range [][]*ref{shape.refs, shape.strings} {
			for _, ref := range refs {
				if bytes, stale := s.examine(&w, ref, base); bytes > most {
					most, r.pinned.by, r.pinned.stale = bytes, ref.name, stale
				}
			}
		}
	}
	s.leads = w.total
	return s
}

// examine returns how many bytes a field's leftovers lead to, and whether those are
// elements past a slice's length.
func (s *suspect) examine(w *walk, ref *ref, base unsafe.Pointer) (bytes uintptr, stale bool) {
	target := ref.target(base)
	// Slices past the length are spare buffers, kept on purpose.
	if ref.kind == reflect.Slice && !ref.plainElems && ref.elem.Kind() != reflect.Slice {
		if _, length, capacity := ref.slice(base); length < capacity {
			size := w.pass(target)
			if bytes = w.from(uintptr(target)+length, capacity-length); bytes >= leastPinned {
				s.size += size
				return bytes, true
			}
		}
	}
	if !ref.isLeftover(s.row, base) {
		s.own = append(s.own, target)
		return 0, false
	}
	return w.from(uintptr(base)+ref.offset, wordSize), false
}

// isLeftover reports whether a field's target belongs to the value's last user. Where no
// value has been Put twice, that is taken for an interface or string that New left empty.
func (r *ref) isLeftover(row *row, base unsafe.Pointer) bool {
	if r.kind == reflect.Slice {
		if _, length, _ := r.slice(base); length == 0 || r.buffer {
			return false
		}
	}
	if r.looks.Load() > 0 {
		return !r.lasts()
	}
	return r.kind == reflect.String || r.kind == reflect.Interface && row.sizes.news.Load() > 0 && !r.made.Load()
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

// pass keeps the walk out of an object, and returns its size.
func (w *walk) pass(at unsafe.Pointer) uintptr {
	head, rest := heapRoom(uintptr(at))
	w.seen[uintptr(at)-head] = true
	return head + rest
}
