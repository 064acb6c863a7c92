package snippets

import (
	"fmt"
	"io"

	"github.com/repool-go/repool"
)

type Parser struct{}

func newParser() *Parser { return new(Parser) }

func _() {
	var requests = repool.Pool[*Request]{
		New:   func() *Request { return new(Request) },
		Reset: (*Request).Reset,
	}

	r := requests.Get()
	defer requests.Put(r)
}

func _(w io.Writer, s string) {
	var pool repool.Buffers

	buf := pool.Get()
	buf.WriteString(s)
	w.Write(buf.Bytes())
	pool.Put(buf)
}

func _(conn io.Reader, n int) error {
	var frames repool.Slices[byte]

	frame := frames.Get(n) // may hold an earlier user's data; Make(n) is zeroed
	defer frames.Put(frame)
	_, err := io.ReadFull(conn, frame)
	return err
}

func _(jobs chan int, handle func(int, *Request)) {
	local := requests.Local()
	defer local.Flush()
	for job := range jobs {
		r := local.Get()
		handle(job, r)
		local.Put(r)
	}
}

var (
	memory  = repool.NewBudget(64 << 20)
	frames  = repool.Slices[byte]{Budget: memory}
	replies = repool.Buffers{Budget: memory}
	parsers = repool.Pool[*Parser]{New: newParser, MaxIdle: 32}
)

func _() {
	var numbers repool.Slices[int]
	squares := func(scope *repool.Scope, n int) []int {
		all := numbers.MakeIn(scope, n)
		for i := range all {
			all[i] = i * i
		}
		return all
	}

	kept := squares(nil, 3) // this one is not pooled

	var scope repool.Scope
	defer scope.Release()
	fmt.Println(kept, squares(&scope, 5))
}
