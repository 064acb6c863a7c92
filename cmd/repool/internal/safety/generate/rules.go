package generate

import "strings"

func use(text, slice string) string { return strings.ReplaceAll(text, "OLD", slice) }

func builtOnce(c *Case) {
	if c.IntN(2) == 0 {
		c.do("re := regexp.MustCompile(`a|ab|[c-x]{20}`)", c.maybe(3, "if n == 3 { re.Longest() }"), "return re.FindString(`ab`)")
		return
	}
	passing, last := c.alias("all", 2)
	c.declare("func table_() []byte {", "return []byte{1, 2, 3, 70_000: 4}", "}")
	c.do("all := table_()", passing, use(c.pick("return sum(OLD)", "return sum(OLD)", "OLD[0]++; return OLD[0]", "fill(OLD); return sum(all)", "return &all[0] == &table_()[0]"), last))
}

func presized(c *Case) {
	c.declare("func column_(from []byte) (all []byte) {", c.maybe(6, "all = append(all, 1)"), "for _, b := range from {",
		c.pick("", "", "if b == 9 { continue }", "if b == 200 && len(from) == 700 { return }"), "all = append(all, b)", "}", "return all", "}")
	passing, last := c.alias("out", 1)
	c.do("out := column_(content(n))", passing, use(c.pick(observers...), last))
}

func perTurn(c *Case) {
	c.do("var total int", "var outer any", "for turn := range 4 {")
	if c.IntN(2) == 0 {
		c.do("seen := map[int]bool{}", "for i := range n / (turn + 30) { if i > turn { seen[i] = true } }", "total += len(seen)", c.maybe(3, "if turn == 0 { outer = seen }"))
	} else {
		passing, last := c.alias("list", 1)
		c.do("var list []byte", "for i := range n * (turn % 2) { if i > 0 { list = append(list, byte(i+turn)) } }", passing,
			use(c.pick("total += sum(OLD)", "total += sum(OLD)", "total += cap(OLD)", "if OLD == nil { total++ }", "if turn == 1 { outer = OLD }; total += len(OLD)"), last))
	}
	c.do("}", "return fmt.Sprint(total, outer)")
}

func concatenated(c *Case) {
	c.declare("func join_(n int) (text string) {", c.maybe(4, "defer func() { recover() }()"), "for i := range n / 100 {",
		c.pick("", "", "if len(text) > 900 { break }", "if i == 300 { return }", "if i == 300 { panic(text) }", "if i == 300 { _ = data[n*2] }"),
		"text += strconv.Itoa(i) + `,`", "}", "return text", "}")
	c.do("return join_(n)")
}

func printed(c *Case) {
	if c.IntN(2) == 0 {
		w, seen := c.writer()
		c.declare("func say_(w io.Writer, n int) {", "w.Write([]byte(fmt.Sprintf(`%x`, content(n))))", "}")
		c.do("say_("+w+", n)", "return func() any { return "+seen+" }")
		return
	}
	c.do("out := []byte(fmt.Sprintf(`"+c.pick("", "key/")+"%x`, content(n)))", use(c.pick(observers...), "out"))
}

func buffered(c *Case) {
	if c.IntN(2) == 0 {
		w, seen := c.writer()
		c.declare("func send_(to io.Writer, n int) {", "w := bufio.NewWriterSize(to, 50_000)", "w.Write(content(n))", c.maybe(2, "w.Flush()"), "}")
		c.do("send_("+w+", n)", "return func() any { return "+seen+" }")
		return
	}
	r, seen := c.reader()
	c.declare("func head_(from io.Reader) any {", "r := bufio.NewReaderSize(from, 50_000)", "line, _ := r.Peek(3)", use(c.pick(endings...), "line"), "}")
	c.do("got := head_("+r+")", "if later, ok := got.(func() any); ok { return later }", "return func() any { return []any{got, "+seen+"} }")
}

func fromHelper(c *Case) {
	passing, last := c.alias("buf", 1)
	c.declare("func made_(n int) []byte {", "buf := make([]byte, n)", "fill(buf)", passing, "return "+last, "}", "func passed_(n int) []byte { return made_(n) }")
	passing, last = c.alias("got", 2)
	c.do("got := "+c.pick("made_", "passed_")+"(n)", passing, use(c.pick(endings...), last))
}

func largeStruct(c *Case) {
	c.declare("type state_ struct {\nsize int\nblock [50_000]byte\n}", "func newState_(n int) *state_ {", "return &state_{size: n}", "}")
	passing, last := c.alias("part", 2)
	c.do("s := newState_(n)", "part := s.block[:s.size]", "fill(part)", passing, use(c.pick(endings...), last))
}

func bufferFromHelper(c *Case) {
	c.declare("func render_(n int) *bytes.Buffer {", "buf := new(bytes.Buffer)", strings.ReplaceAll(c.pick(fillers...), "&buf", "buf"), "return buf", "}")
	passing, last := c.alias("out", 1)
	c.do("out := render_(n).Bytes()", passing, use(c.pick(observers...), last))
}

func bufferInField(c *Case) {
	w, seen := c.writer()
	c.declare("type mail_ struct {\nbody_ bytes.Buffer\nclosed_ bool\nto io.Writer\n}", "func (m *mail_) close() {", c.pick("", "if m.closed_ { return }\nm.closed_ = true"),
		c.pick("m.to.Write(m.body_.Bytes())", "m.body_.WriteTo(m.to)", "io.WriteString(m.to, m.body_.String()); m.body_.Reset()"), "}")
	c.do("m := &mail_{to: "+w+"}", "for part := range slices.Chunk(content(n), 500) {", "m.body_.Write(part)", "}", "m.close()", c.maybe(2, "m.close()"),
		c.maybe(4, "m.closed_ = false; m.close()"), "return func() any { return "+seen+" }")
}

func grownField(c *Case) {
	c.declare("type list_ struct{ all_ []byte }", "func (l *list_) add(b byte) {", "l.all_ = append(l.all_, b)", "}")
	c.do("l, other := new(list_), new(list_)", "var early []byte", "for i, b := range content(n) {", "l.add(b)",
		c.pick("", "", "if i == 600 { early = l.all_ }", "if i == 600 { *other = *l }", "if i == 600 { for _, b := range l.all_ { l.add(b) } }"), "_ = i", "}",
		"total := sum(l.all_)", "for range 3000 { new(list_).add(1) }", "return func() any { return []int{total, sum(early), sum(other.all_)} }")
}

func zipped(c *Case) {
	c.do("var out strings.Builder", "archive := zip.NewWriter(&out)", "runtime.GC(); runtime.GC()", "w, _ := archive.Create(`a`)", "w.Write(content(n))", "archive.Close()", "return out.String()")
}

func copyBuffer(c *Case) {
	w, seen := c.writer()
	c.declare("func upload_(w io.Writer) {", "file, _ := os.Open(`../dep/dep.go`)", "defer file.Close()", "io.CopyBuffer(w, file, make([]byte, 16))", "}")
	c.do("upload_("+w+")", "return func() any { return "+seen+" }")
}
