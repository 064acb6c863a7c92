// Package exampletest has what the examples' tests share.
package exampletest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/runner"
)

const bugVariable = "REPOOL_EXAMPLE_BUG"

// ServeIfChild is [loadtest.ServeIfChild] for a TestMain. Under CatchesBug the service
// comes from faulty.
func ServeIfChild[S any](start func(measure.Impl, S) (loadtest.Service, error), faulty func(S) (loadtest.Service, error)) {
	loadtest.ServeIfChild(func(impl measure.Impl, setup S) (loadtest.Service, error) {
		if os.Getenv(bugVariable) != "" {
			return faulty(setup)
		}
		return start(impl, setup)
	})
}

// try runs one short round of p, and returns the directory of its report.
func try(t *testing.T, p loadtest.Program, args []string) (dir string, err error) {
	t.Setenv("GORACE", "atexit_sleep_ms=0") // or every child would linger for a second
	dir = t.TempDir()
	return dir, p(t.Context(), append([]string{"-rounds", "1", "-duration", "30ms", "-out", dir}, args...), t.Output())
}

// Reports checks that p runs, and saves a page with charts and a full sample of
// each of the benchmarks. It returns the page.
func Reports(t *testing.T, p loadtest.Program, args []string, benchmarks ...string) string {
	t.Helper()
	dir, err := try(t, p, args)
	if err != nil {
		t.Fatal(err)
	}
	page, results := read(t, dir, report.PageName), read(t, dir, runner.ResultsName)
	if !strings.Contains(page, "<svg") {
		t.Error("the page has no chart")
	}
	for _, name := range benchmarks {
		_, rest, _ := strings.Cut(results, "\nBenchmark"+name)
		line, _, _ := strings.Cut(rest, "\n")
		for _, m := range []measure.Metric{measure.Throughput, measure.P50, measure.P99, measure.AllocRate, measure.IdleRSS, measure.PeakRSS} {
			if !strings.Contains(line, " "+string(m)) || strings.Contains(line, " 0 "+string(m)) {
				t.Errorf("%s has no %s: %q", name, m, line)
			}
		}
	}
	return page
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Refuses checks that p fails with the given words.
func Refuses(t *testing.T, p loadtest.Program, want string, args ...string) {
	t.Helper()
	if _, err := try(t, p, args); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%q: got %v, want %q", args, err, want)
	}
}

// CatchesBug checks that p fails for what its faulty service answers.
func CatchesBug(t *testing.T, p loadtest.Program, args ...string) {
	t.Helper()
	t.Setenv(bugVariable, "1")
	Refuses(t, p, "wrong content", args...)
}

// Shared is a pool of slices with a bug: it gives the same memory to everyone,
// as a pool does to two owners after a second Put.
type Shared [1 << 20]byte

func (s *Shared) Get(n int) []byte  { return s[:n] }
func (*Shared) Put([]byte)          {}
func (*Shared) Stats() repool.Stats { return repool.Stats{} }
