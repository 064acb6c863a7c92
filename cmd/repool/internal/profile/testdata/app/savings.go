package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"sync"
)

// A shape is one way to use a pool. Use number 0 is far larger than the rest, where
// the values can grow.
type shape struct {
	name string
	new  func() any
	use  func(p *sync.Pool, i int)
}

var (
	text     = []byte(fmt.Sprint(rand.New(rand.NewPCG(1, 2)).Perm(100_000)))
	zeros    = make([]byte, 1<<20)
	settings = &struct{ table [1 << 18]byte }{}
	packed   = func() []byte {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, _ = w.Write(text[:200])
		_ = w.Close()
		return b.Bytes()
	}()
)

func sizeOf(i, usual int) int {
	if i == 0 {
		return 300_000
	}
	return usual
}

type (
	scratch struct {
		depth int
		out   []byte
	}
	context struct {
		params   [8]string
		input    []byte
		request  *[4096]byte
		settings *struct{ table [1 << 18]byte }
	}
)

var shapes = []shape{
	{"fixed", newPage, func(p *sync.Pool, _ int) { p.Put(p.Get()) }},
	{"resetAfterGet", func() any { return new(bytes.Buffer) }, func(p *sync.Pool, i int) {
		b := p.Get().(*bytes.Buffer)
		b.Reset()
		b.Write(text[:sizeOf(i, 500)])
		p.Put(b)
	}},
	{"resetBeforePut", func() any { return new(bytes.Buffer) }, func(p *sync.Pool, i int) {
		b := p.Get().(*bytes.Buffer)
		b.Write(zeros[:sizeOf(i, 2000)])
		b.Reset()
		p.Put(b)
	}},
	{"onceLargeResetAfterGet", func() any { return new(bytes.Buffer) }, func(p *sync.Pool, i int) {
		b := p.Get().(*bytes.Buffer)
		b.Reset()
		b.Write(text[:max(50_000*(1-i), 1000)])
		p.Put(b)
	}},
	{"onceLargeResetBeforePut", func() any { return new(bytes.Buffer) }, func(p *sync.Pool, i int) {
		b := p.Get().(*bytes.Buffer)
		b.Write(text[:max(50_000*(1-i), 1000)])
		b.Reset()
		p.Put(b)
	}},
	{"manyWrites", func() any { return new(bytes.Buffer) }, func(p *sync.Pool, i int) {
		b := p.Get().(*bytes.Buffer)
		for b.Len() < 3000+i%10*1000 {
			b.Write(text[:100])
		}
		_, _ = b.WriteTo(io.Discard)
		p.Put(b)
	}},
	{"rareLarge", func() any { return new(bytes.Buffer) }, func(p *sync.Pool, i int) {
		b := p.Get().(*bytes.Buffer)
		b.Write(text[:sizeOf(i%4, 100)/10])
		b.Reset()
		p.Put(b)
	}},
	{"slice", func() any { return new(make([]byte, 0, 1024)) }, func(p *sync.Pool, i int) {
		b := p.Get().(*[]byte)
		*b = append(*b, text[:sizeOf(i, 300)]...)[:0]
		p.Put(b)
	}},
	{"field", func() any { return new(scratch) }, func(p *sync.Pool, i int) {
		s := p.Get().(*scratch)
		s.out = append(s.out, text[i%1000:][:sizeOf(i, 700)]...)[:0]
		p.Put(s)
	}},
	{"numbers", func() any { return new([]int) }, func(p *sync.Pool, i int) {
		s := p.Get().(*[]int)
		*s = (*s)[:0]
		for n := range sizeOf(i, 100) {
			*s = append(*s, n)
		}
		p.Put(s)
	}},
	{"map", func() any { return map[int]int{} }, func(p *sync.Pool, i int) {
		m := p.Get().(map[int]int)
		clear(m)
		for n := range sizeOf(i, 2000) / 50 {
			m[n] = n
		}
		p.Put(m)
	}},
	{"leftovers", func() any { return &context{settings: settings} }, func(p *sync.Pool, i int) {
		c := p.Get().(*context)
		c.input, c.request = make([]byte, 5000), new([4096]byte)
		p.Put(c)
	}},
	{"noNew", nil, func(p *sync.Pool, _ int) {
		w, ok := p.Get().(*bufio.Writer)
		if !ok {
			w = bufio.NewWriter(io.Discard)
		}
		p.Put(w)
	}},
	{"decompressor", func() any { return new(gzip.Reader) }, func(p *sync.Pool, _ int) {
		r := p.Get().(*gzip.Reader)
		_ = r.Reset(bytes.NewReader(packed))
		p.Put(r)
	}},
	{"json", nil, func(_ *sync.Pool, i int) {
		var v any = i
		if i == 0 {
			v = string(text[:30_000])
		}
		_, _ = json.Marshal(v)
	}},
}

var savingsPool sync.Pool

// savings runs the shape that is named, and prints what it allocated.
func savings() {
	uses, _ := strconv.Atoi(os.Args[3])
	for _, s := range shapes {
		if os.Args[2] == "list" {
			fmt.Println(s.name)
		}
		if s.name != os.Args[2] {
			continue
		}
		savingsPool.New = s.new
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for i := range uses {
			s.use(&savingsPool, i)
		}
		runtime.ReadMemStats(&after)
		fmt.Println(after.TotalAlloc - before.TotalAlloc)
	}
}
