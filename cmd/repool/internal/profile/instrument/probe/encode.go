package probe

import (
	"io"
	"runtime"
	"strconv"
)

// maxText is the most bytes of a name that are kept.
const maxText = 1024

// An encoder writes the JSON that package record reads. Once warm it allocates
// next to nothing, since the program may be counting allocations meanwhile.
type encoder struct {
	w      io.Writer
	err    error
	buf    [32 << 10]byte
	n      int
	follow bool // a comma is due
	frames *[2048]cachedFrame
}

type cachedFrame struct {
	pc uintptr
	frame
}

func (e *encoder) profile(w io.Writer, rows []*row, faults []fault, cost *usage) error {
	e.w, e.err, e.follow = w, nil, false
	e.open("", '{')
	e.number("version", 1)
	e.number("processes", 1)
	e.open("go", '[')
	e.text("", runtime.Version())
	e.close(']')
	e.open("modules", '[')
	for path := range ownModules {
		e.text("", path)
	}
	e.close(']')
	if cost != nil {
		e.open("usage", '{')
		e.number("nanoseconds", cost.nanoseconds)
		e.number("bytes", cost.bytes)
		e.number("allocations", cost.allocations)
		e.number("collections", cost.collections)
		e.close('}')
	}
	if idleValues != nil && racing() {
		e.flag("held_back")
	}
	e.open("pools", '[')
	for _, r := range rows {
		e.pool(r)
	}
	e.close(']')
	e.open("faults", '[')
	for i := range faults {
		e.fault(&faults[i])
	}
	e.close(']')
	e.open("notes", '[')
	for _, r := range rows {
		e.notes(r)
	}
	e.close(']')
	e.close('}')
	e.raw("\n")
	e.flush()
	return e.err
}

func (e *encoder) pool(r *row) {
	e.open("", '{')
	e.text("name", r.label())
	e.text("kind", r.kind)
	if s := r.shape.Load(); s != nil {
		e.text("type", s.typ.String())
	} else {
		e.text("type", "")
	}
	if r.mixed.Load() {
		e.flag("mixed")
	}
	e.frame("site", r.site)
	e.number("pools", r.pools.Load())

	// In this order, so that there are never more misses than Gets.
	misses, gets := r.misses.Load(), r.gets.Load()
	e.number("gets", gets)
	e.number("puts", r.puts.Load())
	e.number("misses", misses)
	e.number("lost", r.lost.Load())
	e.number("peak_in_use", r.peakInUse.Load())
	e.number("peak_idle", r.peakIdle.Load())
	e.number("boxed_puts", r.boxed.Load())
	e.number("oversized_puts", r.sizes.oversized.Load())
	e.number("new_bytes", r.sizes.newSize.Load())

	e.open("uses", '{')
	e.number("count", r.sizes.uses.Load())
	e.number("bytes", r.sizes.cost.Load())
	e.number("uncertain_bytes", r.sizes.uncertain.Load())
	e.close('}')
	if bytes := r.pinned.bytes.Load(); bytes > 0 {
		e.open("kept_alive", '{')
		e.number("bytes", bytes)
		e.text("field", r.pinned.by)
		if r.pinned.stale {
			e.flag("past_length")
		}
		e.close('}')
	}

	e.open("sizes", '[')
	for i := range r.sizes.histogram {
		if n := r.sizes.histogram[i].Load(); n > 0 {
			e.open("", '{')
			e.number("bytes", boundOf(i))
			e.number("count", n)
			e.close('}')
		}
	}
	e.close(']')

	e.open("miss_stacks", '[')
	for i := range missSites.table {
		if site := &missSites.table[i]; site.misses.Load() > 0 && site.row == addressOf(r) {
			e.open("", '{')
			e.number("misses", site.misses.Load())
			e.stack("stack", &site.stack)
			e.close('}')
		}
	}
	e.close(']')
	e.close('}')
}

func (e *encoder) fault(f *fault) {
	e.open("", '{')
	e.text("kind", f.kind)
	e.text("pool", f.row.label())
	e.number("count", f.count.Load())
	e.stack("put", &f.put)
	if f.kind == doublePut {
		e.stack("second_put", &f.again)
	}
	e.close('}')
}

func (e *encoder) notes(r *row) {
	e.note("tail-put", r, r.tails.puts.Load(), &r.tails.put, "", r.tailsAreCertain())
	n, certain := r.smallPuts()
	e.note("wrong-size", r, n, &r.supply.smallPut, "", certain)
	n, certain = r.unusedPuts()
	e.note("never-get", r, n, &r.supply.firstPut, "", certain)
	if field, n := r.fields.unreset(); n > 0 {
		e.note("missing-reset", r, n, &r.fields.put, field, false)
	}
}

// note writes nothing if the count is 0.
func (e *encoder) note(kind string, r *row, count int64, put *stack, field string, certain bool) {
	if count == 0 {
		return
	}
	e.open("", '{')
	e.text("kind", kind)
	e.text("pool", r.label())
	e.number("count", count)
	e.stack("put", put)
	if field != "" {
		e.text("field", field)
	}
	if certain {
		e.flag("certain")
	}
	e.close('}')
}

// stack writes s from the program's call of the pool on.
func (e *encoder) stack(key string, s *stack) {
	if e.frames == nil {
		e.frames = new([2048]cachedFrame)
	}
	e.open(key, '[')
	for _, pc := range s[s.poolFrames():] {
		if pc == 0 {
			break
		}
		f := &e.frames[scatter(pc, len(e.frames))]
		if f.pc != pc {
			*f = cachedFrame{pc, frameAt(pc)}
		}
		if f.function != "runtime.goexit" {
			e.frame("", f.frame)
		}
	}
	e.close(']')
}

func (e *encoder) frame(key string, f frame) {
	e.open(key, '{')
	e.text("function", f.function)
	e.text("file", f.file)
	e.number("line", int64(f.line))
	e.close('}')
}

// key begins a member of an object or, if it is empty, an element of an array.
func (e *encoder) key(key string) {
	if e.follow {
		e.byte(',')
	}
	if e.follow = true; key != "" {
		e.byte('"')
		e.raw(key)
		e.raw(`":`)
	}
}

func (e *encoder) open(key string, bracket byte) {
	e.key(key)
	e.byte(bracket)
	e.follow = false
}

func (e *encoder) close(bracket byte) {
	e.byte(bracket)
	e.follow = true
}

func (e *encoder) flag(key string) {
	e.key(key)
	e.raw("true")
}

func (e *encoder) number(key string, n int64) {
	e.key(key)
	var digits [20]byte
	e.raw(string(strconv.AppendInt(digits[:0], n, 10)))
}

func (e *encoder) text(key, s string) {
	const hex = "0123456789abcdef"
	e.key(key)
	e.byte('"')
	for i := range min(len(s), maxText) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			e.raw(`\u00`)
			e.byte(hex[c>>4])
			e.byte(hex[c&15])
		} else {
			e.byte(c)
		}
	}
	e.byte('"')
}

func (e *encoder) raw(s string) {
	for i := range len(s) {
		e.byte(s[i])
	}
}

func (e *encoder) byte(c byte) {
	if e.n == len(e.buf) {
		e.flush()
	}
	e.buf[e.n] = c
	e.n++
}

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.w.Write(e.buf[:e.n])
	}
	e.n = 0
}
