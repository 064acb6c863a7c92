package realmod

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
)

//go:embed testdata/peak_test.go
var peakTest []byte

// A Binary is the compiled tests of one package of a copy.
type Binary struct{ file, dir string }

// Build compiles a package's tests. Each layout has the linker put the functions in an order of its own.
func (c *Copy) Build(pkg string, layout int) (Binary, error) {
	b := Binary{fmt.Sprintf("%s-%s-%d.exe", c.Dir, filepath.Base(pkg), layout), filepath.Join(c.Dir, pkg)}
	name, err := c.Go("list", "-f", "{{.Name}}", pkg)
	if err != nil {
		return b, err
	}
	added := filepath.Join(b.dir, "zz_peak_test.go")
	if err := os.WriteFile(added, bytes.Replace(peakTest, []byte("PACKAGE"), bytes.TrimSpace(name), 1), 0o666); err != nil {
		return b, err
	}
	_, err = c.Go("test", "-c", "-vet=off", "-o", b.file, fmt.Sprintf("-ldflags=-w -randlayout=%d", layout), pkg)
	return b, errors.Join(err, os.Remove(added))
}

// A Sample is one run of a benchmark. Its costs are for one operation.
type Sample struct {
	Name                            string
	Count                           int
	Nanoseconds, Bytes, Allocations float64
	PeakRSS                         float64 // of the process, without its code; 0 if it is not known
}

var procsSuffix = regexp.MustCompile(`-\d+$`)

// StatusBytes reads a line of a process's status file in /proc, and gives 0 if there is none.
func StatusBytes(out []byte, key string) (n float64) {
	if match := regexp.MustCompile(key + `:\s*(\d+) kB`).FindSubmatch(out); match != nil {
		n, _ = strconv.ParseFloat(string(match[1]), 64) // they are digits
	}
	return 1024 * n
}

// Run runs the benchmarks that match a pattern, each for a time such as 100ms or 500x.
func (b Binary) Run(pattern, benchtime string) (all []Sample, err error) {
	cmd := exec.Command(b.file, "-test.run=^$", "-test.benchmem", "-test.timeout=10m", "-test.bench="+pattern+"|ZZStatus", "-test.benchtime="+benchtime)
	cmd.Dir = b.dir
	out, err := output(cmd)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out[max(0, len(out)-2000):])
	}
	peak := StatusBytes(out, "VmHWM") - StatusBytes(out, "RssFile")
	for in := benchfmt.NewReader(bytes.NewReader(out), b.file); in.Scan(); {
		if r, ok := in.Result().(*benchfmt.Result); ok {
			s := Sample{Name: procsSuffix.ReplaceAllString(r.Name.String(), ""), Count: r.Iters, PeakRSS: peak}
			seconds, _ := r.Value("sec/op")
			s.Nanoseconds = 1e9 * seconds
			s.Bytes, _ = r.Value("B/op")
			s.Allocations, _ = r.Value("allocs/op")
			all = append(all, s)
		}
	}
	if all == nil {
		return nil, fmt.Errorf("%s: no benchmark matches %s", filepath.Base(b.file), pattern)
	}
	return all, nil
}

// RunOne is Run for the benchmark of one name, as a Sample has it.
func (b Binary) RunOne(name, benchtime string) (Sample, error) {
	levels := strings.Split("Benchmark"+name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	all, err := b.Run(strings.Join(levels, "/"), benchtime)
	if err != nil {
		return Sample{}, err
	}
	return all[0], nil
}
