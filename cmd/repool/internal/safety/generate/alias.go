package generate

import (
	"fmt"
	"strings"
)

// Each of these makes the slice NEW share the memory of OLD. # is for fresh names.
var aliases = []string{
	"NEW := OLD[:len(OLD)/2+len(OLD)%2]",
	"NEW := append(OLD[:0], OLD...)",
	"NEW := []byte(named(OLD))",
	"NEW := any(OLD).([]byte)",
	"NEW, _ := any(OLD).([]byte)",
	"NEW := identity(OLD)",
	"_, NEW := pair(OLD)",
	"NEW := holder{data: OLD}.get()",
	"NEW := *identity(&OLD)",
	"h# := &holder{next: &holder{data: OLD}}; NEW := h#.next.data",
	"h# := new(holder); a# := &h#.data; h#.data = OLD; NEW := *a#",
	"h# := new(holder); h#.next = h#; h#.next.next.Keep(OLD); NEW := h#.data",
	"var h# [2]holder; h#[turn&1].data = OLD; c# := h#; NEW := c#[turn&1].data",
	"l# := make([][]byte, 2); l#[1:][0] = OLD; NEW := l#[1]",
	"l# := make([][]byte, 1, 2); _ = append(l#, OLD); NEW := l#[:2][1]",
	"var l# [1][]byte; copy(l#[:], [][]byte{OLD}); NEW := l#[0]",
	"var i# interface{ get() []byte } = &holder{data: OLD}; NEW := i#.get()",
	"var i# any = holder{data: OLD}; NEW := i#.(interface{ get() []byte }).get()",
	"h# := new(holder); identity[interface{ Keep([]byte) }](h#).Keep(OLD); NEW := h#.data",
	"h# := new(holder); f# := []func([]byte){h#.Keep}; f#[0](OLD); NEW := h#.data",
	"f# := holder{data: OLD}.get; NEW := f#()",
	"NEW := holder.get(holder{data: OLD})",
	"NEW := func() []byte { return OLD }()",
	"NEW := identity(func() func() []byte { return func() []byte { return OLD } })()()",
	"var NEW []byte; func() { NEW = OLD }()",
	"NEW := func() (r []byte) { defer func() { r = OLD }(); return nil }()",
	"NEW := func() (r []byte) { defer func() { r = recover().([]byte) }(); panic(OLD) }()",
	"var NEW []byte; if turn != 1 { NEW = OLD }",
	"var NEW []byte; for _, b# := range [...][]byte{OLD} { NEW = b# }",
	"var NEW []byte; for NEW = range slices.Values([][]byte{OLD}) {}",
	"NEW := bytes.NewBuffer(OLD).Bytes()",
	"NEW, _, _ := bytes.Cut(OLD, []byte(`none`))",
	"NEW := slices.Clip(OLD)",
	"NEW := map[int][]byte{0: OLD}[0]",
	"NEW := reflect.ValueOf(OLD).Bytes()",
	"c# := make(chan []byte, 1); c# <- OLD; NEW := <-c#",
	"b# := new(dep.Box); b#.Keep(OLD); NEW := b#.Last()",
}

// alias returns statements that pass a slice on up to most times, and the last name that it has.
func (c *Case) alias(name string, most int) (statements, last string) {
	for range c.IntN(most + 1) {
		c.values++
		next := fmt.Sprint("v", c.values)
		statements += strings.NewReplacer("NEW", next, "OLD", name, "#", fmt.Sprint(c.values)).Replace(c.pick(aliases...)) + "\n"
		name = next
	}
	return statements, name
}

// Each of these keeps OLD in s, so that s.seen shows it later.
var keepers = []string{
	"s.field = OLD",
	"s.value.Store(OLD)",
	"s.keeper = new(holder); s.keeper.Keep(OLD)",
	"s.box.Keep(OLD)",
	"s.table = map[int][]byte{0: OLD}",
	"s.later = func() []byte { return OLD }",
	"s.shared.Store(0, OLD)",
}

// recorder declares a type with a method that is given p, and returns a new one's name. Its method
// seen tells what the calls showed it: the bytes, and perhaps their number and what it kept.
func (c *Case) recorder(method, first, last string) string {
	own := c.part()
	passing, p := c.alias("p", 2)
	c.declare(own(`type recorder# struct {
	total, calls int
	field []byte
	value atomic.Value
	keeper interface{ Keep([]byte) }
	box dep.Box
	table map[int][]byte
	later func() []byte
	shared sync.Map
}

func (s *recorder#) `+method+`(p []byte) (int, error) {`), first, passing,
		"for _, b := range "+p+" { s.total += int(b) }",
		c.maybe(4, "s.calls = s.calls*7 + len(p)"),
		c.maybe(3, strings.ReplaceAll(c.pick(c.keepers...), "OLD", p)), last, "}")
	c.declare(own(`func (s *recorder#) seen() any {
	kept, _ := s.value.Load().([]byte)
	if h, ok := s.keeper.(*holder); ok { kept = h.data }
	if v, ok := s.shared.Load(0); ok { kept = v.([]byte) }
	if s.later != nil { kept = s.later() }
	return [...]int{s.total, s.calls, sum(s.field), sum(kept), sum(s.box.Last()), sum(s.table[0])}
}`))
	c.do(own("s# := new(recorder#)"))
	return own("s#")
}

// Each of these is a writer that leads to the writer OLD.
var wrappers = []string{
	"io.MultiWriter(OLD)",
	"io.MultiWriter(io.Discard, OLD)",
	"struct{ io.Writer }{OLD}",
	"writerFunc(OLD.Write)",
	"identity[io.Writer](OLD)",
	"map[int]io.Writer{0: OLD}[0]",
	"[]io.Writer{io.Discard, OLD}[1]",
	"func() io.Writer { w := bufio.NewWriterSize(io.Discard, 16); w.Reset(OLD); return struct{ io.Writer }{w} }()",
	"func() io.Writer { var w io.Writer; reflect.ValueOf(&w).Elem().Set(reflect.ValueOf(OLD)); return w }()",
	"func() io.Writer { w := &struct{ io.Writer }{io.Discard}; to := &w.Writer; *to = OLD; return w }()",
}

// writer returns a writer, and an expression for what it has seen.
func (c *Case) writer() (w, seen string) {
	s := c.recorder("Write", "", "return len(p), nil")
	w, seen = s, s+".seen()"
	for range c.IntN(3) {
		w = strings.ReplaceAll(c.pick(wrappers...), "OLD", "io.Writer("+w+")")
	}
	if c.IntN(8) == 0 {
		own := c.part()
		c.do(own("tap# := &dep.Tap{To: " + w + "}"))
		return own("tap#"), own("[]any{sum(tap#.Last()), " + seen + "}")
	}
	return w, seen
}

// reader returns a reader of n bytes that has no WriteTo, and an expression for what it has seen.
func (c *Case) reader() (r, seen string) {
	r = "struct{ io.Reader }{bytes.NewReader(content(n))}"
	switch own := c.part(); c.IntN(4) {
	case 0:
		w, seen := c.writer()
		return "io.TeeReader(" + r + ", " + w + ")", seen
	case 1:
		c.declare(own("var left# int"))
		c.do(own("left# = n"))
		s := c.recorder("Read", own("room := len(p); s.calls += room * "+c.pick("0", "1")+"; p = p[:min(room, left#)]; left# -= len(p); copy(p, content(len(p)))"),
			"if len(p) == 0 { return 0, io.EOF }; return len(p), nil")
		return s, s + ".seen()"
	}
	return r, "0"
}
