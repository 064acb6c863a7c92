//go:build go1.26

package main

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
)

type message struct {
	id   int
	body []byte
}

var sink int

// around runs use before or, as a bug, after the Put of v. Then it uses the pool again.
func around[T any](p pool[T], v T, bad bool, use func()) {
	if !bad {
		use()
	}
	p.Put(v)
	if bad {
		use()
	}
	p.Put(p.Get())
}

func secondPut(bad bool) {
	p := newPool[*message]("secondPut", func() any { return new(message) })
	m := p.Get()
	if p.Put(m); bad {
		p.Put(m)
	}
}

func writeField(bad bool) {
	p := newPool[*message]("writeField", func() any { return new(message) })
	m := p.Get()
	around(p, m, bad, func() { m.id++ })
}

func readField(bad bool) {
	p := newPool[*message]("readField", func() any { return new(message) })
	m := p.Get()
	around(p, m, bad, func() { sink = m.id })
}

func readBufferBytes(bad bool) {
	p := newPool[*bytes.Buffer]("readBufferBytes", func() any { return new(bytes.Buffer) })
	buf := p.Get()
	buf.WriteString("reply")
	reply := buf.Bytes()
	around(p, buf, bad, func() { sink = int(reply[4]) })
}

func readResetSlice(bad bool) {
	p := newPool[*message]("readResetSlice", func() any { return new(message) })
	m := p.Get()
	token := append(m.body, "token"...)
	m.body = token[:0]
	around(p, m, bad, func() { sink = int(token[0]) })
}

func readMadeSlice(bad bool) {
	p := newPool[*message]("readMadeSlice", func() any { return &message{body: make([]byte, 100)} })
	m := p.Get()
	payload := m.body[20:]
	around(p, m, bad, func() { sink = int(payload[0]) })
}

func readPeekedBytes(bad bool) {
	p := newPool[*bufio.Reader]("readPeekedBytes", func() any { return new(bufio.Reader) })
	r := p.Get()
	r.Reset(strings.NewReader("GET /"))
	method, _ := r.Peek(3)
	around(p, r, bad, func() { sink = int(method[0]) })
}

func readMap(bad bool) {
	p := newPool[map[int]int]("readMap", func() any { return map[int]int{} })
	m := p.Get()
	m[1] = 2
	around(p, m, bad, func() { sink = m[1] })
}

// A pool that handed the same value out again would make the read look right.
func readAfterTheNextGet(bad bool) {
	p := newPool[*message]("readAfterTheNextGet", func() any { return new(message) })
	first := p.Get()
	p.Put(first)
	next := p.Get()
	if !bad {
		first = next
	}
	sink = first.id
	p.Put(next)
}

func readInALaterGoroutine(bad bool) {
	p := newPool[*message]("readInALaterGoroutine", func() any { return new(message) })
	m := p.Get()
	around(p, m, bad, func() {
		done := make(chan int)
		go func() { done <- m.id }()
		sink = <-done
	})
}

func putTail(bad bool) {
	p := newPool[*[]byte]("putTail", func() any { return new([]byte) })
	for range 3 {
		frame := slices.Grow([]byte(nil), 4096)[:4096]
		if bad {
			frame = frame[4000:]
		}
		p.Put(&frame)
	}
}

func leaveFlagSet(bad bool) {
	type session struct {
		user    string
		retries int
		admin   bool
	}
	p := newPool[*session]("leaveFlagSet", func() any { return new(session) })
	for i := range 10 {
		s := p.Get()
		s.user, s.retries = "someone", i
		s.admin = s.admin || i == 2
		if s.user, s.retries = "", 0; !bad {
			s.admin = false
		}
		p.Put(s)
	}
}

func skipGet(bad bool) {
	fresh := func() any { return new(message) }
	p := newPool[*message]("skipGet", fresh)
	for range 20 {
		if bad {
			p.Put(fresh().(*message))
		} else {
			p.Put(p.Get())
		}
	}
}

func putSmallArray(bad bool) {
	p := newPool[*[]byte]("putSmallArray", func() any { return new(make([]byte, 4096)) })
	b := p.Get()
	if bad {
		*b = slices.Clone((*b)[:100])
	}
	p.Put(b)
}

func putCallersBytes(bad bool) {
	p := newPool[*bytes.Buffer]("putCallersBytes", func() any { return new(bytes.Buffer) })
	callers, buf := bytes.Repeat([]byte("own"), 100), p.Get()
	if bad {
		buf = bytes.NewBuffer(callers)
	}
	p.Put(buf)
	sink = int(callers[0])
}
