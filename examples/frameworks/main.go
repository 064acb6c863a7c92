// Frameworks measures one JSON handler on net/http, gin, echo and fiber, and has
// repool profile count the misses of their own pools. The service is in service.go.
//
//	go run ./examples/frameworks
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/repool-go/repool/examples/internal/baseline"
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

type framework struct {
	name, label string
	serve       func(net.Listener, bufferPool) error
	packages    []string // how the names of its own pools begin
}

var frameworks = []framework{
	{"nethttp", "net/http", serveStandard, []string{"net/http"}},
	{"gin", "gin", serveGin, []string{"gin-gonic/"}},
	{"echo", "echo", serveEcho, []string{"labstack/"}},
	{"fiber", "fiber", serveFiber, []string{"gofiber/", "valyala/"}},
}

// A setup is what the service is told.
type setup struct {
	Framework int // an index of frameworks
	MaxIdle   int
}

func start(impl measure.Impl, s setup) (loadtest.Service, error) {
	return s.startWith(baseline.Buffers(impl, newPool(s.MaxIdle), firstCapacity))
}

func (s setup) startWith(pool baseline.BufferPool) (loadtest.Service, error) {
	return loadtest.Listen(func(l net.Listener) error { return frameworks[s.Framework].serve(l, pool) }, pool.Stats)
}

var orders = loadtest.HTTP{
	Path: func(id int) string { return "/orders/" + strconv.Itoa(id) },
	Want: func(id int) []byte {
		body, _ := json.Marshal(findOrder(strconv.Itoa(id))) // strings and ints cannot fail
		return append(body, '\n')
	},
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := loadtest.NewFlags("frameworks", 5000, 350*time.Millisecond, out)
	profile := flags.Bool("profile", true, "count the misses of the frameworks' own pools, which takes a second build")
	if err := flags.Parse(args); err != nil {
		return err
	}
	load := orders.At(flags.Rate, 0)
	r := flags.Run()
	if *profile {
		root, err := findClone(ctx)
		if err != nil {
			return err
		}
		r.Sequel = func(ctx context.Context) (report.Section, error) {
			fmt.Fprint(out, "Building with repool profile, which takes a minute or two the first time.\n\n")
			requests := 6 * load.RequestsIn(flags.Duration)
			profiles, err := profileAll(ctx, root, load, requests)
			return ownPools(profiles, uint64(requests)), err
		}
	}
	return r.Execute(ctx, []runner.Job{{Experiment: experiment(load), Judge: verdict.Frameworks}})
}

func experiment(load loadtest.Load) *measure.Experiment {
	procs := measure.ThisMachine().Procs
	all := &measure.Group{Name: "frameworks", Title: "With no limit on the pool", Parameter: "framework"}
	groups := []*measure.Group{all}
	for i, f := range frameworks {
		all.Trials = append(all.Trials, &measure.Trial{
			Params:   "on=" + f.name,
			Label:    f.label,
			Procs:    procs,
			Entrants: loadtest.Process[setup]{Setup: setup{Framework: i}}.Entrants(load),
		})
		limits := &measure.Group{Name: f.name, Title: "With a limit, on " + f.label, Parameter: "MaxIdle"}
		for _, maxIdle := range []int{32, 64, 128, 256} {
			limits.Trials = append(limits.Trials, &measure.Trial{
				Params:   fmt.Sprintf("on=%s/maxidle=%d", f.name, maxIdle),
				Label:    strconv.Itoa(maxIdle),
				X:        float64(maxIdle),
				Procs:    procs,
				Entrants: loadtest.Process[setup]{Setup: setup{i, maxIdle}}.Entrants(load, measure.Repool),
			})
		}
		groups = append(groups, limits)
	}
	return &measure.Experiment{
		Benchmark: "Frameworks",
		Method: fmt.Sprintf("A handler encodes %s of JSON into a buffer of %s and sends it, %s times a second. %s",
			unit.Size(len(orders.Want(1000))), unit.Size(firstCapacity), unit.Number(load.Rate), loadtest.Method),
		Remote: true,
		Groups: groups,
	}
}
