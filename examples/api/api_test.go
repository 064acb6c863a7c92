package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"regexp"
	"runtime"
	"sync"
	"testing"

	"github.com/repool-go/repool/examples/internal/exampletest"
	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/measure"
)

func TestMain(m *testing.M) {
	exampletest.ServeIfChild(start, func(setup) (loadtest.Service, error) {
		var mu sync.Mutex
		var neverReset bytes.Buffer
		return loadtest.ListenHTTP(routes(func(w http.ResponseWriter, q query) {
			mu.Lock()
			defer mu.Unlock()
			_ = q.encode(&neverReset)
			setHeaders(w)
			compressed := gzip.NewWriter(w)
			_, _ = compressed.Write(neverReset.Bytes())
			_ = compressed.Close()
		}), new(exampletest.Shared).Stats)
	})
	m.Run()
}

func TestReport(t *testing.T) {
	heaps = []heap{small} // the others are slow to fill with the race detector
	page := exampletest.Reports(t, run, []string{"-rest", "1ms"}, "API/heap=small/impl=none", "API/heap=small/impl=sync", "API/heap=small/impl=repool")
	if !regexp.MustCompile(`RSS 1ms after the load is (\d|not known)`).MatchString(page) {
		t.Error("the page does not say what stays resident")
	}
}

func TestLargeReply(t *testing.T) {
	p := plan{every: 10}
	if err := p.service(small).Exercise(t.Context(), measure.Repool, p.load(500), p.every); err != nil {
		t.Error(err)
	}
	var body bytes.Buffer
	if err := (query{1234, mostOrders}).encode(&body); err != nil || !json.Valid(body.Bytes()) || body.Len() < 4.8e6 || body.Len() > 5.2e6 {
		t.Errorf("%d bytes, which must be 5 MB of JSON (%v)", body.Len(), err)
	}
}

func TestHeapsHaveTheirSize(t *testing.T) {
	live := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // a sync.Pool's values survive one
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / (1 << 20)
	}
	for _, h := range []heap{ofRecords, ofBytes} {
		before := live()
		h.fill()
		if added := live() - before; added < 28 || added > 34 {
			t.Errorf("%s take %.1f MiB", h.label(), added)
		}
	}
}

func TestPoolBugFailsTheRun(t *testing.T) {
	exampletest.CatchesBug(t, run)
}

func TestBadFlags(t *testing.T) {
	exampletest.Refuses(t, run, "-every is 0", "-every", "0")
	exampletest.Refuses(t, run, "-rest is -1s", "-rest", "-1s")
}
