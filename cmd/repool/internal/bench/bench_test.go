package bench

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/runner"
)

func execute(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	cmd := Command()
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetArgs(args)
	cmd.SetOut(&out)
	err := cmd.ExecuteContext(ctx)
	return out.String(), err
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.2000s", want, text)
		}
	}
}

func TestQuickRun(t *testing.T) {
	t.Chdir(t.TempDir())
	out, err := execute(t.Context(), "buffer", "json", "buffer", "--quick")
	if err != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(out, "\x1b\r") {
		t.Errorf("colour or a progress bar, though not on a terminal: %q", out)
	}
	if got, want := regexp.MustCompile(`== \w+`).FindAllString(out, -1), []string{"== buffer", "== json", "== Summary"}; !slices.Equal(got, want) {
		t.Errorf("printed %q, want %q", got, want)
	}

	const dir = "repool-bench"
	machine := measure.ThisMachine()
	contains(t, read(t, dir, report.PageName), machine.Go, machine.Arch, read(t, dir, "buffer-time.svg"), read(t, dir, "json-bytes.svg"))
	for _, impl := range []string{"none", "sync", "repool"} {
		if got := strings.Count(read(t, dir, runner.ResultsName), "\nBenchmarkBuffer/impl="+impl); got != quickEffort.Rounds {
			t.Errorf("%d samples of %s, want %d", got, impl, quickEffort.Rounds)
		}
	}
}

func TestRefusedBeforeMeasuring(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("file", nil, 0o666), os.MkdirAll("taken/"+runner.ResultsName, 0o777)); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		`unknown experiment "size": choose from sizes, gc`: {"json", "size"},
		"cannot write to file/dir":                         {"json", "--out", "file/dir"},
		runner.ResultsName:                                 {"json", "--out", "taken"},
		"is empty":                                         {"json", "--out", ""},
	} {
		if out, err := execute(t.Context(), args...); err == nil || !strings.Contains(err.Error(), want) || out != "" {
			t.Errorf("%q printed %q and failed with %v, want silence and %q", args, out, err, want)
		}
	}
	if _, err := os.Stat("repool-bench"); err == nil {
		t.Error("a refused run made its directory")
	}
}

// interrupted runs json, buffer and gc, and is cancelled once the named job
// has taken so many samples.
func interrupted(t *testing.T, dir, name string, samples int) error {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	jobs, err := choose(catalog(2), []string{"json", "buffer", "gc"})
	if err != nil {
		t.Fatal(err)
	}
	for _, entrant := range jobs[slices.Index(namesOf(jobs), name)].Entrants() {
		sample := entrant.Run
		entrant.Run = func(m *measure.Meter) {
			sample(m)
			if samples--; samples == 0 {
				cancel()
			}
		}
	}
	return runner.Run{Effort: quickEffort, Dir: report.Dir(dir), Out: new(strings.Builder)}.Execute(ctx, jobs)
}

func TestInterruptKeepsWhatFinished(t *testing.T) {
	dir := t.TempDir()
	if err := interrupted(t, dir, "buffer", 4); !errors.Is(err, runner.ErrInterrupted) {
		t.Fatalf("got %v, want an interruption", err)
	}
	page, results := read(t, dir, report.PageName), read(t, dir, runner.ResultsName)
	contains(t, page, `id="json"`, `id="buffer"`, "buffer stopped after 1 of 6 rounds", "No verdict")
	if strings.Count(results, "BenchmarkBuffer") != 4 || strings.Contains(results, "BenchmarkGC") {
		t.Errorf("want four samples of buffer and none of gc:\n%s", results)
	}

	if err := interrupted(t, dir, "json", 1); !errors.Is(err, runner.ErrInterrupted) {
		t.Fatalf("got %v, want an interruption", err)
	}
	if read(t, dir, report.PageName) != page {
		t.Error("a run that finished nothing replaced the report")
	}
}

// benchstat would merge entrants of one name.
func TestBenchmarkNamesAreDistinct(t *testing.T) {
	for _, procs := range []int{1, 2, 64} {
		var experiments []*measure.Experiment
		for _, s := range catalog(procs) {
			for _, entrant := range s.Entrants() {
				entrant.Samples = make([]measure.Sample, 1)
			}
			experiments = append(experiments, s.Experiment)
		}
		var results strings.Builder
		if err := measure.WriteResults(&results, measure.Machine{}, experiments); err != nil {
			t.Fatal(err)
		}
		seen := make(map[string]bool)
		for line := range strings.Lines(results.String()) {
			if seen[line] {
				t.Errorf("on %d processors there are two of %s", procs, line)
			}
			seen[line] = true
		}
		if procs == 2 {
			contains(t, results.String(), "\nBenchmarkSizes/size=1024/batch=1000/impl=repool-2 ", "\nBenchmarkSizes/size=1024/batch=1000/impl=none ")
		}
	}
}
