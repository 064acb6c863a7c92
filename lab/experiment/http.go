package experiment

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/unit"
)

// HTTP asks what pooled buffers do for a real server, and whether their first
// capacity matters.
func HTTP(procs int) *measure.Experiment {
	g := &measure.Group{Name: "capacity", Title: "A JSON handler at a fixed rate", Parameter: "first capacity"}
	for _, c := range []firstCap{16, 64, 1024, 1536} {
		g.Trials = append(g.Trials, &measure.Trial{
			Params:   fmt.Sprintf("cap=%d", c),
			Label:    unit.Bytes.Format(float64(c)),
			X:        float64(c),
			Procs:    procs,
			Entrants: entrants(c.none, c.sync, c.repool),
		})
	}
	g.Trials = append(g.Trials, &measure.Trial{
		Params:   "cap=auto",
		Label:    "Buffers",
		Procs:    procs,
		Entrants: only(measure.Repool, httpBuffers),
	})
	return &measure.Experiment{
		Benchmark: "HTTP",
		Method: fmt.Sprintf("A net/http server on loopback encodes 1.2 KB of JSON into a buffer, %s times a second. "+
			"An operation is a request. Its latency runs from when it was due to be sent, so it includes the timer's lateness. "+
			"Bytes and collections include the client's, which is in the same process. repool's Buffers needs no first capacity.",
			unit.Count.Format(requestRate)),
		Groups: []*measure.Group{g},
	}
}

// An order is the body of a response.
type order struct {
	ID    string      `json:"id"`
	Lines []orderLine `json:"lines"`
}

type orderLine struct {
	SKU      string `json:"sku"`
	Name     string `json:"name"`
	Quantity int    `json:"quantity"`
	Cents    int    `json:"cents"`
}

var orderLines = func() []orderLine {
	lines := make([]orderLine, 15)
	for i := range lines {
		lines[i] = orderLine{fmt.Sprintf("SKU-%05d", 37*i), "Stainless hinge, 75 mm", 1 + i, 1250 + 5*i}
	}
	return lines
}()

func encodeOrder(buf *bytes.Buffer, path string) error {
	return json.NewEncoder(buf).Encode(order{path, orderLines})
}

func respond(w http.ResponseWriter, r *http.Request, buf *bytes.Buffer) {
	if err := encodeOrder(buf, r.URL.Path); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(buf.Len()))
	_, _ = w.Write(buf.Bytes()) // the client checks what arrives
}

// firstCap is a workload whose buffers begin with that capacity.
type firstCap int

func (c firstCap) newBuffer(made *atomic.Int64) *bytes.Buffer {
	made.Add(1)
	return bytes.NewBuffer(make([]byte, 0, c))
}

func (c firstCap) none(m *measure.Meter) {
	var made atomic.Int64
	load(m, made.Load, func(w http.ResponseWriter, r *http.Request) {
		respond(w, r, c.newBuffer(&made))
	})
}

func (c firstCap) sync(m *measure.Meter) {
	var made atomic.Int64
	pool := &sync.Pool{New: func() any { return c.newBuffer(&made) }}
	load(m, made.Load, func(w http.ResponseWriter, r *http.Request) {
		buf := pool.Get().(*bytes.Buffer)
		respond(w, r, buf)
		buf.Reset()
		pool.Put(buf)
	})
}

func (c firstCap) repool(m *measure.Meter) {
	var made atomic.Int64
	pool := &repool.Pool[*bytes.Buffer]{
		New:   func() *bytes.Buffer { return c.newBuffer(&made) },
		Reset: (*bytes.Buffer).Reset,
	}
	defer pool.Clear()
	load(m, made.Load, func(w http.ResponseWriter, r *http.Request) {
		buf := pool.Get()
		respond(w, r, buf)
		pool.Put(buf)
	})
}

func httpBuffers(m *measure.Meter) {
	pool := new(repool.Buffers)
	defer pool.Clear()
	made := func() int64 { return int64(pool.Stats().Misses) }
	load(m, made, func(w http.ResponseWriter, r *http.Request) {
		buf := pool.Get()
		respond(w, r, buf)
		pool.Put(buf)
	})
}
