package doubleput

import (
	"bytes"
	"sync"

	"shapes/lend"
)

func eitherBranch(early bool) {
	b := lend.Get()
	if early {
		lend.Put(b)
	}
	if !early {
		lend.Put(b)
	}
}

func nilledForTheDefer(early bool) {
	b := lend.Get()
	defer func() { lend.Put(b) }()
	if early {
		lend.Put(b)
		b = nil
	}
}

func flagged() {
	b, released := lend.Get(), false
	release := func() {
		if !released {
			released = true
			lend.Put(b)
		}
	}
	defer release()
	release()
}

func once() {
	b := lend.Get()
	var once sync.Once
	release := func() { once.Do(func() { lend.Put(b) }) }
	defer release()
	release()
}

func eachOfAList(list []*bytes.Buffer, byName map[string]*bytes.Buffer, queue chan *bytes.Buffer) {
	for i := range list {
		lend.Put(list[i])
	}
	for _, b := range byName {
		lend.Put(b)
	}
	for b := range queue {
		lend.Put(b)
	}
}

func shiftedDown(list []*bytes.Buffer) {
	for len(list) > 0 {
		lend.Put(list[0])
		list = list[:copy(list, list[1:])]
	}
}

func popped(list []*bytes.Buffer) {
	for ; len(list) > 0; list = list[1:] {
		lend.Put(list[0])
	}
}

type link struct {
	next *link
	buf  *bytes.Buffer
}

func eachOfAChain(l *link) {
	for ; l != nil; l = l.next {
		lend.Put(l.buf)
	}
}

func deferredEachTime(n int) {
	for range n {
		b := lend.Get()
		defer lend.Put(b)
	}
}

type nilling struct{ buf *bytes.Buffer }

func (n *nilling) Close() {
	if n.buf != nil {
		lend.Put(n.buf)
		n.buf = nil
	}
}

type flagging struct {
	buf    *bytes.Buffer
	closed bool
}

func (f *flagging) Close() {
	if f.closed {
		return
	}
	f.closed = true
	lend.Put(f.buf)
}

func idempotentClose(n *nilling, f *flagging) {
	defer n.Close()
	defer f.Close()
	n.Close()
	f.Close()
}

func twoReferences(s *lend.Shared) {
	s.Ref()
	s.Unref()
	s.Unref()
}

func carved() {
	s := make([]int, 16)
	slabs.Put(s[:8:8])
	slabs.Put(s[8:16:16])
}

func unlessTheSame(a, b *bytes.Buffer, share bool) {
	if share {
		b = a
	}
	lend.Put(a)
	if b != a {
		lend.Put(b)
	}
}
