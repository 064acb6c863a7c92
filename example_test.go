//go:build go1.26

package repool_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/repool-go/repool"
)

type request struct{ words []string }

var requests = repool.Pool[*request]{
	New:   func() *request { return new(request) },
	Reset: func(r *request) { clear(r.words); r.words = r.words[:0] },
}

func ExamplePool() {
	r := requests.Get()
	defer requests.Put(r)

	r.words = append(r.words, "hello", "pool")
	fmt.Println(r.words)
	// Output: [hello pool]
}

// A gzip.Writer holds most of a megabyte, so few should stay idle.
func ExamplePool_limits() {
	writers := repool.Pool[*gzip.Writer]{
		New:     func() *gzip.Writer { return gzip.NewWriter(io.Discard) },
		Reset:   func(w *gzip.Writer) { w.Reset(io.Discard) },
		MaxIdle: 2,
	}
	burst := make([]*gzip.Writer, 5)
	writers.GetMany(burst)
	writers.PutMany(burst)

	s := writers.Stats()
	fmt.Println(s.Idle, "idle,", s.Dropped, "dropped")
	// Output: 2 idle, 3 dropped
}

func ExampleLocal() {
	local := requests.Local() // one for each goroutine
	defer local.Flush()

	for _, line := range []string{"a b", "c d e"} {
		r := local.Get()
		r.words = append(r.words, strings.Fields(line)...)
		fmt.Println(len(r.words))
		local.Put(r)
	}
	// Output:
	// 2
	// 3
}

func ExampleSlices() {
	var scratch repool.Slices[byte]

	b := scratch.Get(1100)
	defer scratch.Put(b)

	fmt.Println(len(b), cap(b))
	// Output: 1100 1280
}

func ExampleBuffers() {
	var buffers repool.Buffers

	buf := buffers.Get()
	defer buffers.Put(buf)

	fmt.Fprintf(buf, "%d bottles\n", 99)
	if _, err := buf.WriteTo(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output: 99 bottles
}

func ExampleBudget() {
	budget := repool.NewBudget(1 << 20)
	frames := repool.Slices[byte]{Budget: budget}
	replies := repool.Buffers{Budget: budget}

	frames.Put(make([]byte, 512<<10))
	replies.Put(bytes.NewBuffer(make([]byte, 256<<10)))
	frames.Put(make([]byte, 512<<10)) // no room
	fmt.Println(budget.Used()>>10, "KiB idle,", frames.Stats().Dropped+replies.Stats().Dropped, "dropped")
	// Output: 768 KiB idle, 1 dropped
}

func ExampleStats() {
	pool := repool.Pool[*request]{New: func() *request { return new(request) }}
	for range 1000 {
		pool.Put(pool.Get())
	}
	s := pool.Stats()
	fmt.Println(s.Gets, "Gets; mostly hits:", s.HitRate() > 0.9)
	// Output: 1000 Gets; mostly hits: true
}

func ExampleAll() {
	replies := repool.Buffers{Name: "replies"}
	replies.Put(replies.Get())

	for _, s := range repool.All() {
		if s.Name == "replies" {
			fmt.Println(s.Name, "has been used:", s.Gets > 0)
		}
	}
	// Output: replies has been used: true
}

func ExampleReleaseToOS() {
	// Once, in main. After a burst, resident memory now falls within seconds.
	repool.ReleaseToOS(true)
}

func ExampleScope() {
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
	// Output: [0 1 4] [0 1 4 9 16]
}
