// API measures a JSON API that compresses its replies, of which a few have 5 MB. It
// is written three ways: plain and with sync.Pools in rivals.go, and with poolio in
// service.go.
//
//	go run ./examples/api
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/runner"
	"github.com/repool-go/repool/lab/unit"
	"github.com/repool-go/repool/lab/verdict"
)

func main() {
	loadtest.ServeIfChild(start)
	loadtest.Main(run)
}

// A setup is what the service is told.
type setup struct {
	Heap     heap
	Uncapped bool // the sync.Pool keeps buffers of any size
}

func start(impl measure.Impl, s setup) (loadtest.Service, error) {
	s.Heap.fill()
	counted := func() repool.Stats {
		return repool.Stats{Gets: compressors.used.Load(), Misses: compressors.made.Load()}
	}
	switch impl {
	case measure.None:
		return loadtest.ListenHTTP(routes(plain), counted)
	case measure.Sync:
		pools := &syncPools{maxCap: 64 << 10}
		if s.Uncapped {
			pools.maxCap = math.MaxInt
		}
		return loadtest.ListenHTTP(routes(pools.serve), counted)
	}
	return loadtest.ListenHTTP(routes(withPoolio), func() repool.Stats { return loadtest.StatsOf("poolio/gzip.Writer") })
}

// A plan is what the command line asks for.
type plan struct {
	every    int // one reply in this many is large
	uncapped bool
	rest     time.Duration
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var p plan
	flags := loadtest.NewFlags("api", 500, 4*time.Second, out)
	flags.IntVar(&p.every, "every", 1000, "make one reply in `N` a large one")
	flags.BoolVar(&p.uncapped, "uncapped", false, "have the sync.Pool keep buffers of any size, and not only those up to 64 KiB")
	flags.DurationVar(&p.rest, "rest", 30*time.Second, "read each service's RSS this long after a load; 0 skips that, as -quick does")
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case p.every < 10:
		return fmt.Errorf("-every is %d, and must be at least 10", p.every)
	case p.rest < 0:
		return fmt.Errorf("-rest is %v, and must not be negative", p.rest)
	case flags.Quick("rest"):
		p.rest = 0
	}

	load, r := p.load(flags.Rate), flags.Run()
	if p.rest > 0 {
		r.Sequel = func(ctx context.Context) (report.Section, error) {
			fmt.Fprintf(out, "Loading each service once more, and leaving it alone for %v.\n\n", p.rest)
			return p.afterRest(ctx, load, flags.Duration)
		}
	}
	return r.Execute(ctx, []runner.Job{{Experiment: p.experiment(load), Judge: verdict.API}})
}

func (p plan) load(rate int) loadtest.Load {
	queryOf := func(id int) query {
		if id%p.every == p.every/5+loadtest.WarmUps { // the first comes early, in the lead-in
			return query{id, mostOrders}
		}
		return query{id, loadtest.DrawSize(id, 1<<10, 8<<10) / orderBytes}
	}
	return loadtest.HTTP{
		Gzip: true,
		Path: func(id int) string { return fmt.Sprintf("/customers/%d/orders/%d", id, queryOf(id).count) },
		Want: func(id int) []byte {
			var body bytes.Buffer
			_ = queryOf(id).encode(&body) // if this fails, the bodies differ
			return body.Bytes()
		},
	}.At(rate, 0)
}

func (p plan) service(h heap) loadtest.Process[setup] {
	return loadtest.Process[setup]{Setup: setup{h, p.uncapped}}
}

func (p plan) experiment(load loadtest.Load) *measure.Experiment {
	g := &measure.Group{Name: "heap", Title: "A JSON API with gzip", Parameter: "own data"}
	for _, h := range heaps {
		g.Trials = append(g.Trials, &measure.Trial{
			Params: "heap=" + string(h), Label: h.label(), Procs: measure.ThisMachine().Procs, Entrants: p.service(h).Entrants(load),
		})
	}
	kept := "up to 64 KiB"
	if p.uncapped {
		kept = "of any size"
	}
	return &measure.Experiment{
		Benchmark: "API",
		Method: fmt.Sprintf("A net/http server is asked %s times a second for 1 to 8 KiB of JSON, and once in %s times for 5 MB. "+
			"It encodes the reply into a buffer, and sends it through gzip. The sync.Pools keep compressors, and buffers %s. "+
			"repool's entrant uses poolio.Buffer and poolio/gzip. Reuse is that of the compressors. "+
			"The service's own data is nothing, or records that the collector must scan, or bytes that it need not. %s",
			unit.Number(load.Rate), unit.Number(p.every), kept, loadtest.Method),
		Remote: true,
		Groups: []*measure.Group{g},
	}
}
