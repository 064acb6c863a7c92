package main

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"sync"
	"unsafe"

	"github.com/repool-go/repool"
)

type message struct {
	id   int
	body []byte
}

var (
	twice, field, behind, slice, dropped, forgotten sync.Pool

	body       = sync.Pool{New: func() any { return &message{body: make([]byte, 64)} }}
	typedTwice repool.Pool[*message]
	typedWrite repool.Slices[byte]
)

func faults() {
	m := new(message)
	twice.Put(m)
	twice.Put(m)

	m = new(message)
	field.Put(m)
	m.id++
	field.Get()

	b := bytes.NewBufferString("hello")
	text := b.Bytes()
	behind.Put(b)
	text[0] = 'j'
	behind.Get()

	m = body.Get().(*message)
	body.Put(m)
	m.body[9]++
	body.Get()

	s := make([]byte, 100)
	slice.Put(s[:0])
	s[99]++
	slice.Get()

	m = new(message)
	typedTwice.Put(m)
	typedTwice.Put(m)

	s = typedWrite.Get(200)
	typedWrite.Put(s)
	s[0]++
	typedWrite.Get(200)

	m = new(message)
	dropped.Put(m)
	m.id++
	runtime.GC()
	runtime.GC()

	m = new(message)
	forgotten.Put(m)
	m.id++
}

// innocent does what looks like misuse, and is not.
func innocent() {
	warmUp()
	var reused, empty, borrowed, pieces, numbers sync.Pool
	for range 20 { // addresses come round again
		for i := range 500 {
			reused.Put(&message{id: i})
			new(repool.Pool[*message]).Put(&message{id: i})
		}
		runtime.GC()
	}
	input := make([]byte, 256)
	for i := range 4 {
		empty.Put(&struct{}{})
		empty.Put([]byte{})
		numbers.Put(1000)
		borrowed.Put(&message{body: input})
		input[0]++
		pieces.Put(input[64*i : 64*(i+1)][1:])
		if i < 3 {
			input[64*(i+1)+1]++
		}
	}
}

// warmUp fills a pool that the run then has no use for.
func warmUp() {
	p := sync.Pool{New: newPage}
	for range 20 {
		p.Put(p.New())
	}
}

// keepsKey keeps a string that points into a pooled array. The race detector does not
// see a map read its keys.
func keepsKey() {
	var requests sync.Pool
	r := &message{body: append([]byte(nil), "key"...)}
	seen := map[string]bool{unsafe.String(&r.body[0], 3): true}
	r.body = r.body[:0]
	if requests.Put(r); !seen["key"] {
		fmt.Fprintln(os.Stderr, "the key is lost")
		os.Exit(1)
	}
}
