package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/repool-go/repool/examples/internal/exampletest"
	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/measure"
)

const tellLimits = "TELL_LIMITS"

func TestMain(m *testing.M) {
	if os.Getenv(tellLimits) != "" {
		loadtest.ServeIfChild(func(measure.Impl, setup) (loadtest.Service, error) {
			return loadtest.Service{}, fmt.Errorf("%d processors and %d bytes", runtime.GOMAXPROCS(0), debug.SetMemoryLimit(-1))
		})
	}
	exampletest.ServeIfChild(start, func(s setup) (loadtest.Service, error) { return s.startWith(new(exampletest.Shared)) })
	m.Run()
}

func sizesFile(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "sizes")
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestReport(t *testing.T) {
	exampletest.Reports(t, run, []string{"-latency", "2ms"},
		"Container/memlimit=32MiB/impl=none ", "Container/memlimit=32MiB/impl=sync-2", "Container/memlimit=32MiB/impl=repool-4")
}

func TestChosenLoad(t *testing.T) {
	for _, kind := range []string{"-buffers", "-poolio"} {
		args := []string{kind, "-sizes", sizesFile(t, "0\n100\n70000\n"), "-memlimit", "none", "-procs", "3", "-latency", "0"}
		exampletest.Reports(t, run, args, "Container/memlimit=off/impl=repool-3")
	}
}

func TestLimitsReachTheService(t *testing.T) {
	t.Setenv(tellLimits, "1")
	exampletest.Refuses(t, run, "3 processors and 67108864 bytes", "-procs", "3", "-memlimit", "64MiB")
}

func TestPoolBugFailsTheRun(t *testing.T) {
	exampletest.CatchesBug(t, run, "-duration", "5s")
}

func TestReadSizes(t *testing.T) {
	got, err := readSizes(sizesFile(t, "\ufeff30\r\n\r\n 0 \r\n20"))
	if want := (sizes{0, 20, 30}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d and %v, want %d", []int(got), err, []int(want))
	}
}

func TestBadFlags(t *testing.T) {
	for want, args := range map[string][]string{
		`:2: "4k" is not a number`:       {"-sizes", sizesFile(t, "1\n4k\n")},
		`:1: "67108865" is not a number`: {"-sizes", sizesFile(t, "67108865")},
		"has no sizes":                   {"-sizes", sizesFile(t, "\n")},
		"such as 64MiB":                  {"-memlimit", "64MB"},
		`"0" is not a number from 1`:     {"-procs", "1,0"},
		"-latency is -1s":                {"-latency", "-1s"},
		"-rate is 0":                     {"-rate", "0"},
		"-rounds is 0":                   {"-rounds", "0"},
		"is 1 requests a sample":         {"-duration", "1ms"},
		`unexpected argument "quick"`:    {"quick"},
		"cannot write to":                {"-out", sizesFile(t, "")},
	} {
		exampletest.Refuses(t, run, want, args...)
	}
}
