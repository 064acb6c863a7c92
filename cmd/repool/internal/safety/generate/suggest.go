package generate

// Suggest has a kind for each rule of repool suggest.
var Suggest = []Kind{scratch, scratchInLoop, lentScratch, buffer, drainedBuffer, filledBuffer, copying, readAll, compressor,
	builtOnce, presized, perTurn, concatenated, printed, buffered, fromHelper, largeStruct, bufferFromHelper, bufferInField, grownField, zipped, copyBuffer}

// Each of these ends a function that has the slice OLD. About half let it outlive the call.
var endings = []string{
	"fill(OLD); return sum(OLD) + cap(OLD)",
	"return sum(OLD)",
	"return string(OLD)",
	"return sha256.Sum256(OLD)",
	"return bytes.Clone(OLD)",
	"return OLD == nil",
	"return OLD",
	"return func() any { return sum(OLD) }",
	"p := &OLD[0]; return func() any { return *p }",
	"panic(OLD)",
	"r := bytes.NewReader(OLD); return func() any { b, _ := r.ReadByte(); return b }",
}

func scratch(c *Case) {
	passing, last := c.alias("buf", 3)
	c.do("buf := make([]byte, n)", "fill(buf)", passing, use(c.pick(endings...), last))
}

func scratchInLoop(c *Case) {
	passing, last := c.alias("buf", 2)
	c.do("var total int", "var outer []byte", "for i := range 3 {", "buf := make([]byte, n)", "turn++", "fill(buf)", passing,
		"total += sum(outer) + sum("+last+")", c.maybe(3, "outer = "+last), c.pick("", "if i == 1 { continue }", "if i == 1 { break }"), "total += i", "}",
		"return total + sum(outer)")
}

func lentScratch(c *Case) {
	w, seen := c.writer()
	c.declare("func send_(w io.Writer, n int) {", "buf := make([]byte, n)", "fill(buf)",
		c.pick("w.Write(buf)", "io.Copy(w, bytes.NewReader(buf))", "io.CopyN(w, bytes.NewBuffer(buf), 100)", "bytes.NewBuffer(buf).WriteTo(w)"), "}")
	c.do("send_("+w+", n)", "return func() any { return "+seen+" }")
}

// Each of these writes to the Buffer buf, in several sizes.
var fillers = []string{
	"for part := range slices.Chunk(content(n), 500) { buf.Write(part) }",
	"for part := range slices.Chunk(content(n), 500) { fmt.Fprintf(&buf, `%s`, part) }",
	"w := bufio.NewWriterSize(&buf, 600); for _, b := range content(n) { w.WriteByte(b) }; w.Flush()",
	"e := json.NewEncoder(&buf); for range n / 8 { e.Encode(turn) }",
	"func(w io.Writer) { if _, ok := w.(*bytes.Buffer); ok { io.WriteString(w, `known`) }; for range n { io.WriteString(w, `x`) } }(&buf)",
	"func(w io.Writer) { if g, ok := w.(interface{ Cap() int }); ok { fmt.Fprint(w, g.Cap()) }; for range n { io.WriteString(w, `x`) } }(&buf)",
	"func(w io.Writer) { fmt.Fprintf(w, `%T`, w); for range n { io.WriteString(w, `x`) } }(&buf)",
}

// Each of these ends a function that has been given the result of Bytes.
var observers = []string{
	"return sum(OLD)",
	"return OLD == nil",
	"return OLD",
	"if len(OLD) > 4 { return sum(OLD[:4]) }; return 0",
	"return cap(OLD)",
	"return len(OLD[:len(OLD)+2000])",
	"a := append(OLD, make([]byte, 2000)...); fill(a); return sum(OLD)",
}

func buffer(c *Case) {
	c.declare("func encode_(n int) []byte {", "var buf bytes.Buffer", c.pick(fillers...), c.maybe(5, "buf.Reset()"),
		c.pick("return buf.Bytes()", "return buf.Bytes()", "return []byte(buf.String())", "fill(buf.Bytes()); return []byte(buf.String())"), "}")
	passing, last := c.alias("out", 2)
	c.do("out := encode_(n)", passing, use(c.pick(observers...), last))
}

func drainedBuffer(c *Case) {
	w, seen := c.writer()
	if c.IntN(3) == 0 {
		c.do("_ = "+w, "h := fnv.New64()")
		w, seen = "h", "h.Sum64()"
	}
	c.declare("func page_(to io.Writer, n int) {", "var buf bytes.Buffer", c.pick(fillers[:4]...), c.pick("buf.WriteTo(to)", "io.Copy(to, &buf)", "to.Write(buf.Bytes())"), "}")
	c.do("page_("+w+", n)", "return func() any { return "+seen+" }")
}

func filledBuffer(c *Case) {
	r, seen := c.reader()
	if c.IntN(4) == 0 {
		c.declare("type table_ struct{ io.Reader }", "func (t table_) WriteTo(w io.Writer) (int64, error) {",
			c.pick("", "if _, ok := w.(*bytes.Buffer); !ok { io.WriteString(w, `streamed`) }"), "return io.Copy(struct{ io.Writer }{w}, t.Reader)", "}")
		r = "table_{" + r + "}"
	}
	c.declare("func slurp_(r io.Reader) any {", "var buf bytes.Buffer", c.pick("buf.ReadFrom(r)", "io.Copy(&buf, r)"), c.pick("return buf.String()", "return buf.Bytes() == nil"), "}")
	c.do("got := slurp_("+r+")", "return func() any { return []any{got, "+seen+"} }")
}

func copying(c *Case) {
	w, written := c.writer()
	r, read := c.reader()
	c.declare("func pump_(w io.Writer, r io.Reader) int64 {", "copied, _ := "+c.pick("io.Copy(w, r)", "io.CopyN(w, r, 40_000)"), "return copied", "}")
	c.do("copied := pump_("+w+", "+r+")", "return func() any { return []any{copied, "+written+", "+read+"} }")
}

func readAll(c *Case) {
	r, seen := c.reader()
	c.declare("func all_(r io.Reader) []byte {", "all, _ := io.ReadAll(r)", "return all", "}")
	c.do("all := all_("+r+")", "return func() any { return []any{sum(all), cap(all), "+seen+"} }")
}

func compressor(c *Case) {
	c.do("var out strings.Builder", "w := gzip.NewWriter(&out)", "w.Write(content(n))", "w.Close()",
		c.maybe(6, "out.WriteString(reflect.TypeOf(w).Elem().PkgPath())"), c.maybe(6, "fmt.Fprint(&out, dep.IsGzip(w))"), "return out.String()")
}
