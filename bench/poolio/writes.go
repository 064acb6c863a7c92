package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"

	"github.com/valyala/bytebufferpool"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/unit"
	"github.com/repool-go/repool/poolio"
)

type item struct {
	ID    int
	Name  string
	Price float64
	Tags  []string
}

func someItems(n int) []item {
	r, items := rand.New(rand.NewPCG(1, 1)), make([]item, n)
	for i := range items {
		items[i] = item{r.IntN(1e6), fmt.Sprintf("item <%x>", r.Uint32()), float64(r.IntN(1e4)) / 100, []string{"new", "sale"}[:r.IntN(3)]}
	}
	return items
}

var (
	syncBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

	// discard hides io.Discard's ReadFrom.
	discard io.Writer = struct{ io.Writer }{io.Discard}
)

func writeContests() []contest {
	items := someItems(30)
	return []contest{
		{"Buffer: write 200 B, and send it", oneWrite(bytes.Repeat([]byte("x"), 200))},
		{"Buffer: 4,000 calls of WriteByte", byteWrites(4000)},
		{"Buffer: json.Encoder, 2 KB", throughWriter(func(w io.Writer) { scoreboard.Must(json.NewEncoder(w).Encode(&items)) })},
	}
}

// bufferEntrants names four runs. The short ones are written out for each buffer,
// since an indirect call would cost as much as they differ by.
func bufferEntrants(syncPool, unpooled, bytebuffer, ours func(int)) []entrant {
	return []entrant{{"sync.Pool", syncPool}, {"a new bytes.Buffer", unpooled}, {"bytebufferpool", bytebuffer}, {"poolio.Buffer", ours}}
}

func oneWrite(p []byte) []entrant {
	return bufferEntrants(func(n int) {
		for range n {
			b := syncBuffers.Get().(*bytes.Buffer)
			b.Write(p)
			_, _ = b.WriteTo(io.Discard)
			b.Reset()
			syncBuffers.Put(b)
		}
	}, func(n int) {
		for range n {
			var b bytes.Buffer
			b.Write(p)
			_, _ = b.WriteTo(io.Discard)
		}
	}, func(n int) {
		for range n {
			b := bytebufferpool.Get()
			_, _ = b.Write(p)
			_, _ = b.WriteTo(io.Discard)
			bytebufferpool.Put(b)
		}
	}, func(n int) {
		for range n {
			var b poolio.Buffer
			_, _ = b.Write(p)
			_, _ = b.WriteTo(io.Discard)
			b.Reset()
		}
	})
}

func byteWrites(count int) []entrant {
	return bufferEntrants(repeat(func() {
		b := syncBuffers.Get().(*bytes.Buffer)
		for i := range count {
			b.WriteByte(byte(i))
		}
		b.Reset()
		syncBuffers.Put(b)
	}), repeat(func() {
		var b bytes.Buffer
		for i := range count {
			b.WriteByte(byte(i))
		}
	}), repeat(func() {
		b := bytebufferpool.Get()
		for i := range count {
			_ = b.WriteByte(byte(i))
		}
		bytebufferpool.Put(b)
	}), repeat(func() {
		var b poolio.Buffer
		for i := range count {
			_ = b.WriteByte(byte(i))
		}
		b.Reset()
	}))
}

func throughWriter(fill func(io.Writer)) []entrant {
	return bufferEntrants(repeat(func() {
		b := syncBuffers.Get().(*bytes.Buffer)
		fill(b)
		b.Reset()
		syncBuffers.Put(b)
	}), repeat(func() {
		fill(new(bytes.Buffer))
	}), repeat(func() {
		b := bytebufferpool.Get()
		fill(b)
		bytebufferpool.Put(b)
	}), repeat(func() {
		var b poolio.Buffer
		fill(&b)
		b.Reset()
	}))
}

func helperContests() (all []contest) {
	var in bytes.Reader
	src := io.Reader(struct{ io.Reader }{&in})
	reading := func(size int, read func() error) func(int) {
		data := bytes.Repeat([]byte("x"), size)
		return repeat(func() {
			in.Reset(data)
			scoreboard.Must(read())
		})
	}
	for _, size := range []int{200, 10_000, 1_000_000} {
		all = append(all, contest{"ReadAll: " + unit.Size(float64(size)), []entrant{
			{"io", reading(size, func() error { _, err := io.ReadAll(src); return err })},
			{"poolio", reading(size, func() error { _, err := poolio.ReadAll(src); return err })},
		}})
	}
	return append(all, contest{"Copy: " + unit.Size(10_000), []entrant{
		{"io", reading(10_000, func() error { _, err := io.Copy(discard, src); return err })},
		{"poolio", reading(10_000, func() error { _, err := poolio.Copy(discard, src); return err })},
	}})
}
