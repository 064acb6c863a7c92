// Package probe runs a go command so that its programs save their allocation and
// CPU profiles, or what they cost. It changes no file of the toolchain's or the user's:
// all is done with an overlay.
package probe

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
)

//go:embed _graft/*.go
var grafts embed.FS

// A Probe is a go command with the probe in its build.
type Probe struct {
	Load launch.Load
	Heap int64 // bytes of live data to add to each process

	line    *gocmd.Line
	tool    *gocmd.Go
	mod     []string // the user's -mod flag, which a Run may override
	skip    string   // their -skip pattern, which a Run may add to
	args    []string // the rest
	files   map[string][]byte
	scratch string
}

// New prepares the command. The directory scratch must outlive the Probe.
func New(ctx context.Context, tool *gocmd.Go, line *gocmd.Line, scratch string) (*Probe, error) {
	all := slices.Concat(tool.Defaults(), line.Args)
	for _, a := range all {
		switch {
		case strings.HasPrefix(a.Flag, "cover") && a.Value != "false":
			return nil, fmt.Errorf("leave out -%s: go builds for coverage without the overlay that has the probe and the patch", a.Flag)
		case a.Flag == "fuzz":
			return nil, errors.New("leave out -fuzz: no two runs of it do the same work")
		}
	}
	tool, err := tool.ForStandardOverlay()
	if err != nil {
		return nil, err
	}
	p := &Probe{line: line, tool: tool, files: map[string][]byte{}, scratch: scratch, skip: all.Last("skip")}
	for _, name := range []string{"pprof.go", "pprof_cpu.go", "pprof_heap.go", "pprof_unix.go", "pprof_windows.go"} {
		p.graft("runtime/pprof", name)
	}
	p.files[p.standard("runtime/pprof/repool_stop.go")] = launch.Graft("pprof")
	if err := p.hook("runtime/pprof/pprof.go", map[string]string{"func StartCPUProfile(w io.Writer) error {": "w = repoolShareCPU(w)"}); err != nil {
		return nil, err
	}
	for _, a := range line.Args {
		switch a.Flag {
		case "overlay", "skip":
		case "mod":
			p.mod = a.Words
		default:
			p.args = append(p.args, a.Words...)
		}
	}
	if line.Verb == "run" {
		return p, p.importInMain(ctx)
	}
	if all.Last("count") == "" {
		p.args = slices.Insert(p.args, 0, "-count=1") // a cached result would record nothing
	}
	if !p.HasBenchmarks() {
		return p, nil
	}
	p.graft("testing", "testing.go")
	return p, p.hook("testing/benchmark.go", map[string]string{
		"func (b *B) run1() bool {": "b.repoolBegin()",
		"func (b *B) runN(n int) {": "defer b.repoolAfterCall()",
		"if b.benchTime.n > 1 {":    "b.repoolRamp()",
	})
}

// RunsTests reports whether the command is go test.
func (p *Probe) RunsTests() bool { return p.line.Verb == "test" }

// HasBenchmarks reports whether the command asks for any.
func (p *Probe) HasBenchmarks() bool { return p.RunsTests() && p.flag("bench") != "" }

// RepeatsCounts reports whether the benchmarks run for a time, and so heed [Run.Repeat].
func (p *Probe) RepeatsCounts() bool {
	return p.HasBenchmarks() && !strings.HasSuffix(p.flag("benchtime"), "x")
}

func (p *Probe) flag(name string) string {
	all := slices.Concat(p.tool.Defaults(), p.line.Args)
	return cmp.Or(all.Last("test."+name), all.Last(name))
}

func (p *Probe) standard(name string) string { return filepath.Join(p.tool.GOROOT, "src", name) }

func (p *Probe) graft(pkg, name string) {
	src, _ := grafts.ReadFile("_graft/" + name) // it is embedded
	p.files[p.standard(pkg+"/repool_"+name)] = src
}

// hook adds a statement at the end of some lines of a standard file, so that no line moves.
func (p *Probe) hook(file string, statements map[string]string) error {
	src, err := p.tool.Overlay.ReadFile(p.standard(file))
	if err != nil {
		return err
	}
	for head, statement := range statements {
		if bytes.Count(src, []byte(head)) != 1 {
			return fmt.Errorf("this repool does not know %s of %s", file, p.tool.GOVERSION)
		}
		src = bytes.Replace(src, []byte(head), []byte(head+statement), 1)
	}
	p.files[p.standard(file)] = src
	return nil
}

// Target returns the package, or the files, that go run is given.
func Target(line *gocmd.Line) []string {
	if line.Verb != "run" || len(line.Args) == 0 || line.Args[len(line.Args)-1].Flag != "" {
		return nil
	}
	words := line.Args[len(line.Args)-1].Words
	if words[0] == "--" {
		words = words[1:]
	}
	n := 0
	for n < len(words) && strings.HasSuffix(words[n], ".go") {
		n++
	}
	return words[:max(n, min(len(words), 1))]
}

// importInMain adds a file to the program of go run, which imports the probe.
func (p *Probe) importInMain(ctx context.Context) error {
	const name = "repool_probe.go"
	target := Target(p.line)
	if len(target) == 0 {
		return errors.New("go run needs a package")
	}
	foreign := fmt.Errorf("%s is not in your modules, so there is no source to suggest changes to", target[0])
	if strings.Contains(target[0], "@") && !strings.HasSuffix(target[0], ".go") {
		return foreign
	}
	pkgs, err := p.tool.List(ctx, target)
	if err != nil {
		return err
	}
	main := slices.Collect(maps.Values(pkgs))[0]
	switch {
	case main.Dir == "":
		return errors.New(main.Fault)
	case !main.IsOwn():
		return foreign
	}
	p.files[filepath.Join(main.Dir, name)] = []byte("package main\n\nimport _ \"runtime/pprof\"\n")
	if dir, _ := filepath.Split(target[0]); strings.HasSuffix(target[0], ".go") {
		rest := p.line.Args[len(p.line.Args)-1].Words
		p.args = slices.Insert(p.args, len(p.args)-len(rest)+slices.Index(rest, target[0]), dir+name)
	}
	return nil
}
