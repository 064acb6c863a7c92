// Container measures an HTTP service under the limits that a container sets:
// GOMEMLIMIT, and GOMAXPROCS 1, 2 and 4. The service is in service.go.
//
//	go run ./examples/container
//	go run ./examples/container -sizes sizes.txt -rate 500 -latency 50ms -memlimit none -procs 2
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/examples/internal/baseline"
	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/examples/internal/stamp"
	"github.com/repool-go/repool/lab/measure"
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
	Latency time.Duration
	Buffers bool
	Poolio  bool
}

func start(impl measure.Impl, s setup) (loadtest.Service, error) {
	if s.Poolio && impl == measure.Repool {
		return loadtest.ListenHTTP(routes(intoPoolio(s.Latency)), func() repool.Stats { return loadtest.StatsOf("poolio/blocks") })
	}
	if s.Buffers || s.Poolio {
		pool := baseline.Buffers(impl, &objectBuffers, 0)
		return loadtest.ListenHTTP(routes(intoBuffer(pool, s.Latency)), pool.Stats)
	}
	return s.startWith(baseline.Slices(impl, &objectSlices))
}

func (s setup) startWith(pool baseline.SlicePool) (loadtest.Service, error) {
	return loadtest.ListenHTTP(routes(intoSlice(pool, s.Latency)), pool.Stats)
}

// A plan is what the command line asks for.
type plan struct {
	setup
	sizes    sizes
	memLimit string
	procs    []int
}

func run(ctx context.Context, args []string, out io.Writer) error {
	p := plan{sizes: usualSizes(), memLimit: "32MiB", procs: []int{1, 2, 4}}
	flags := loadtest.NewFlags("container", 1000, 1200*time.Millisecond, out)
	flags.DurationVar(&p.Latency, "latency", 20*time.Millisecond, "hold each buffer this long, as if waiting for a backend")
	flags.BoolVar(&p.Buffers, "buffers", false, "grow a bytes.Buffer by writes of 4 KiB, instead of asking for a slice of the size")
	flags.BoolVar(&p.Poolio, "poolio", false, "as -buffers, but repool's entrant is a poolio.Buffer")
	flags.Func("sizes", "draw sizes from `FILE`, which has a number of bytes on each line (default 4 KiB to 1 MiB)", p.setSizes)
	flags.Func("memlimit", "the service's GOMEMLIMIT: a `SIZE`, or none (default 32MiB)", p.setMemLimit)
	flags.Func("procs", "the service's GOMAXPROCS: a `LIST` with commas (default 1,2,4)", p.setProcs)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if p.Latency < 0 || p.Latency > time.Minute {
		return fmt.Errorf("-latency is %v, and must be from 0 to a minute", p.Latency)
	}
	return flags.Run().Execute(ctx, []runner.Job{{Experiment: p.experiment(flags.Rate), Judge: verdict.Container}})
}

func (p *plan) setSizes(name string) (err error) {
	p.sizes, err = readSizes(name)
	return err
}

var memLimitSyntax = regexp.MustCompile(`^(off|\d{1,18}B?|\d{1,9}[KMG]iB)$`)

func (p *plan) setMemLimit(limit string) error {
	if limit == "none" {
		limit = "off"
	}
	if !memLimitSyntax.MatchString(limit) {
		return errors.New("want none, or a whole number of B, KiB, MiB or GiB, such as 64MiB")
	}
	p.memLimit = limit
	return nil
}

func (p *plan) setProcs(list string) error {
	p.procs = nil
	for field := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || n < 1 || n > 1024 {
			return fmt.Errorf("%q is not a number from 1 to 1024", field)
		}
		if !slices.Contains(p.procs, n) {
			p.procs = append(p.procs, n)
		}
	}
	return nil
}

func (p *plan) experiment(rate int) *measure.Experiment {
	load := loadtest.HTTP{
		Path: func(id int) string { return fmt.Sprintf("/objects/%d/%d", id, p.sizes.of(id)) },
		Want: func(id int) []byte { return stamp.Make(id, p.sizes.of(id)) },
	}.At(rate, p.Latency)

	memLimit := "GOMEMLIMIT=" + p.memLimit
	g := &measure.Group{Name: "procs", Title: "With " + memLimit, Parameter: "GOMAXPROCS"}
	for _, procs := range p.procs {
		label := strconv.Itoa(procs)
		service := loadtest.Process[setup]{Setup: p.setup, Env: []string{memLimit, "GOMAXPROCS=" + label}}
		g.Trials = append(g.Trials, &measure.Trial{Params: "memlimit=" + p.memLimit, Label: label, Procs: procs, Entrants: service.Entrants(load)})
	}
	holder := "a slice of that size (repool's Slices)"
	if p.Poolio {
		holder = "a buffer that grows to that size (for repool a poolio.Buffer, whose reuse is that of its blocks)"
	} else if p.Buffers {
		holder = "a bytes.Buffer that grows to that size (repool's Buffers)"
	}
	return &measure.Experiment{
		Benchmark: "Container",
		Method: fmt.Sprintf("A net/http server is asked %s times a second for an object of %v. It fills %s, holds it for %v, and sends it. %s",
			unit.Number(rate), p.sizes, holder, p.Latency, loadtest.Method),
		Remote: true,
		Groups: []*measure.Group{g},
	}
}
