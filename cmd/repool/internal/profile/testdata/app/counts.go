package main

import (
	"bytes"
	"runtime"
	"sync"

	"github.com/repool-go/repool"
)

type page [4096]byte

func newPage() any { return new(page) }

var (
	busy     = sync.Pool{New: newPage}
	batch    = sync.Pool{New: newPage}
	literal  = &sync.Pool{New: newPage}
	returned = func() *sync.Pool { return &sync.Pool{New: newPage} }()
	maps     sync.Pool
	nested   sync.Pool

	typed   = repool.Pool[[]int]{New: func() []int { return make([]int, 128) }, MaxIdle: 2}
	local   = repool.Pool[*page]{New: func() *page { return new(page) }}
	slices  = repool.Slices[byte]{Name: "a \"quoted\" <name>", MaxCap: 4096}
	buffers repool.Buffers

	busyNews struct {
		sync.Mutex
		n int
	}
)

func cycle(p *sync.Pool, n int) {
	for range n {
		p.Put(p.Get())
	}
}

func counts() {
	held := make([]any, 50)
	for i := range held {
		held[i] = batch.Get()
	}
	for _, v := range held {
		batch.Put(v)
	}
	batch.Put(nil)
	runtime.GC()
	for i := range 20 {
		held[i] = batch.Get()
	}
	runtime.GC()

	cycle(literal, 5)
	cycle(returned, 6)
	for range 100 {
		p := &sync.Pool{New: newPage}
		p.Put(p.Get())
	}

	m := map[int]int{}
	for i := range 10000 {
		m[i] = i
	}
	clear(m)
	maps.Put(m)
	nested.Put(&struct {
		rows [][]byte
		buf  *bytes.Buffer
	}{[][]byte{make([]byte, 1<<16), make([]byte, 1<<16)}, bytes.NewBuffer(make([]byte, 0, 1<<17))})

	three := make([][]int, 3)
	typed.GetMany(three)
	typed.PutMany(three)
	l := local.Local()
	for range 10000 {
		l.Put(l.Get())
		slices.Put(slices.Get(1024))
		buffers.Put(buffers.Get())
	}
	slices.Put(slices.Get(5000))

	busy.New = func() any {
		busyNews.Lock()
		defer busyNews.Unlock()
		busyNews.n++
		return new(page)
	}
	runtime.GOMAXPROCS(8)
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() { cycle(&busy, 50000) })
	}
	wg.Wait()
	println("busy made", busyNews.n)
}
