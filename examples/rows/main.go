// Rows measures a service that scans narrow and wide SQL rows into buffers, of a
// fixed size or sized by the pool. The service is in service.go.
//
//	go run ./examples/rows
//	go run ./examples/rows -dsn postgres://localhost/scratch
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/repool-go/repool/examples/internal/baseline"
	"github.com/repool-go/repool/examples/internal/loadtest"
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
	Database database
	Width    string
	Buffer   int // 0: sized for each row
}

func start(impl measure.Impl, s setup) (loadtest.Service, error) {
	return s.startWith(baseline.Fixed(impl, &rowSlices, s.Buffer))
}

func (s setup) startWith(pool baseline.SlicePool) (loadtest.Service, error) {
	db, err := s.Database.open(context.Background())
	if err != nil {
		return loadtest.Service{}, err
	}
	handler, err := routes(db, s.Database.Prefix+s.Width, pool)
	if err != nil {
		return loadtest.Service{}, err
	}
	return loadtest.ListenHTTP(handler, pool.Stats)
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	flags := loadtest.NewFlags("rows", 1000, 700*time.Millisecond, out)
	dsn := flags.String("dsn", "", "also measure the PostgreSQL database at `DSN`, in two tables that are dropped afterwards")
	if err := flags.Parse(args); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "repool-rows")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	databases := []database{newDatabase("SQLite", "sqlite", filepath.Join(scratch, "rows.db"))}
	if *dsn != "" {
		databases = append(databases, newDatabase("PostgreSQL", "pgx", *dsn))
	}
	var jobs []runner.Job
	for _, d := range databases {
		drop, failure := d.populate(ctx)
		if failure != nil {
			return fmt.Errorf("%s: %w", d.Name, failure)
		}
		defer func() { err = errors.Join(err, drop()) }()
		jobs = append(jobs, runner.Job{Experiment: experiment(d, flags.Rate), Judge: verdict.Rows})
	}
	return flags.Run().Execute(ctx, jobs)
}

func experiment(d database, rate int) *measure.Experiment {
	e := &measure.Experiment{
		Benchmark: d.Name,
		Method: fmt.Sprintf("A net/http server is asked %s times a second for %d rows from %s. It copies each into a buffer, and then sends them all. "+
			"A row that does not fit a fixed buffer gets a new one. Sized buffers are made to measure, or come from repool's Slices. %s",
			unit.Number(rate), pageRows, d.Name, loadtest.Method),
		Remote: true,
	}
	for _, w := range widths {
		title := fmt.Sprintf("Rows of %s to %s (%s)", unit.Size(w.least), unit.Size(w.most), w.name)
		g := &measure.Group{Name: w.name, Title: title, Parameter: "buffer"}
		load := pageRequests(w).At(rate, 0)
		for _, size := range []int{2 << 10, 0} {
			t := loadtest.BufferTrial(size, loadtest.Process[setup]{Setup: setup{d, w.name, size}}.Entrants(load))
			t.Params = "rows=" + w.name + "/" + t.Params
			g.Trials = append(g.Trials, t)
		}
		e.Groups = append(e.Groups, g)
	}
	return e
}

func pageRequests(w width) loadtest.HTTP {
	first := func(id int) int { return loadtest.Draw(id, tableRows-pageRows+1) }
	return loadtest.HTTP{
		Path: func(id int) string { return fmt.Sprintf("/pages/%d/%d", first(id), id) },
		Want: func(id int) []byte {
			page := fmt.Appendln(nil, id)
			for i := range pageRows {
				page = append(page, w.body(first(id)+i)...)
			}
			return page
		},
	}
}
