package experiment

import (
	"bytes"
	stdgzip "compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/poolio/gzip"
)

// Gzip asks what a new compressor for each message costs.
func Gzip(procs int) *measure.Experiment {
	g := &measure.Group{Name: "heap", Title: "Compress 4 KB of JSON, and read it back", Parameter: "live heap"}
	for _, t := range []*measure.Trial{{Label: "small"}, {Label: "32 MiB", X: 32 << 20, Slow: true}} {
		live := liveHeap(t.X)
		t.Params, t.Procs, t.Entrants = fmt.Sprintf("live=%d", live), procs, entrants(live.none, live.sync, live.poolio)
		g.Trials = append(g.Trials, t)
	}
	return &measure.Experiment{
		Benchmark: "Gzip",
		Method: "An operation compresses a message with gzip, and decompresses it. With a larger live heap, the collector runs less often. " +
			"repool's entrant is the code of no pool, with poolio/gzip imported in place of compress/gzip.",
		Groups: []*measure.Group{g},
	}
}

const messageBytes = 4000

// liveHeap is the bytes that stand for a program's own data.
type liveHeap int

// An exchange is a message, and the places that it passes through.
type exchange struct {
	sent, arrived []byte
	stream        bytes.Buffer
}

func (live liveHeap) exchange(m *measure.Meter, roundTrip func(*exchange) error) {
	defer runtime.KeepAlive(make([]byte, live))
	x, random := &exchange{arrived: make([]byte, messageBytes)}, rand.New(rand.NewPCG(1, 1))
	for len(x.sent) < messageBytes {
		x.sent = fmt.Appendf(x.sent, `{"id":%d,"name":"item %x","cents":%d},`, random.IntN(1e6), random.Uint32(), random.IntN(1e4))
	}
	x.sent = x.sent[:messageBytes]
	m.Loop(1, func(n int) {
		for range n {
			if err := roundTrip(x); err != nil {
				m.Fail(err)
			}
		}
	})
}

func (x *exchange) write(w io.WriteCloser) error {
	_, err := w.Write(x.sent)
	return errors.Join(err, w.Close())
}

// read takes a Reader, and the error of opening it.
func (x *exchange) read(r io.Reader, err error) error {
	if err == nil {
		_, err = io.ReadFull(r, x.arrived)
	}
	if err == nil && !bytes.Equal(x.arrived, x.sent) {
		err = errors.New("the wrong message arrived")
	}
	return err
}

func (live liveHeap) none(m *measure.Meter) {
	live.exchange(m, func(x *exchange) error {
		return errors.Join(x.write(stdgzip.NewWriter(&x.stream)), x.read(stdgzip.NewReader(&x.stream)))
	})
}

func (live liveHeap) sync(m *measure.Meter) {
	writers := &sync.Pool{New: func() any { return stdgzip.NewWriter(nil) }}
	readers := &sync.Pool{New: func() any { return new(stdgzip.Reader) }}
	live.exchange(m, func(x *exchange) error {
		w, r := writers.Get().(*stdgzip.Writer), readers.Get().(*stdgzip.Reader)
		defer writers.Put(w)
		defer readers.Put(r)
		w.Reset(&x.stream)
		return errors.Join(x.write(w), x.read(r, r.Reset(&x.stream)))
	})
}

func (live liveHeap) poolio(m *measure.Meter) {
	live.exchange(m, func(x *exchange) error {
		return errors.Join(x.write(gzip.NewWriter(&x.stream)), x.read(gzip.NewReader(&x.stream)))
	})
}
