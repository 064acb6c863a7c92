package suggest

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
)

func TestGate(t *testing.T) {
	inApp(t)
	command := strings.Fields("-- go test -vet=off -run NONE -bench . -benchtime 20ms ./quick")
	gate := func(flags ...string) outcome {
		return repool("", slices.Concat([]string{"--baseline", "allocs.json"}, flags, command)...)
	}
	released := readFile(t, filepath.Join(gocmdtest.Library(), "cmd/repool/internal/suggest/present/testdata/v1.json"))
	writeFile(t, "allocs.json", strings.Replace(released, `"five"`, `""`, 1))
	wantError(t, gate(), "Save a new one")

	writeFile(t, "allocs.json", repool("", append([]string{"--json"}, command...)...).stdout)
	if o := gate(); o.err != nil || !strings.Contains(o.stdout, "Allocation has not grown by more than 10%.") || !strings.Contains(o.stdout, "quick.BenchmarkSum/count  9.") {
		t.Fatal(o.err, o.stdout, o.stderr)
	}
	if counts := strings.Fields(readFile(t, "quick/counts")); len(counts) != 2 || counts[0] != counts[1] {
		t.Errorf("the runs had the counts %q", counts)
	}

	editFile(t, "quick/quick.go", "//go:noinline", "// Two more\n// lines.\n\n//go:noinline", "make([]byte, n)", "make([]byte, n*5/4)")
	o := gate("--markdown")
	for _, want := range []string{"in 2 of 2 benchmarks", "| **quick.BenchmarkSum/loop** | **9.", " KiB** | **12", "#### " + filepath.Join("quick", "quick.go") + ":8, in quick.Sum", "for the same work as", "- Patch: repool.Slices"} {
		if !strings.Contains(o.stdout, want) || !errors.Is(o.err, launch.ExitError{Status: 3}) {
			t.Errorf("%v: no %q in:\n%s", o.err, want, o.stdout)
		}
	}
	if o := gate("--tolerance", "40%"); o.err != nil {
		t.Error(o.err, o.stdout)
	}
}
