package suggest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

const (
	jsonName    = "suggest.json"
	patchName   = "suggest.patch"
	profileName = "allocs.pprof"
	cpuName     = "cpu.pprof"
)

// facts says what the report is of.
func (s *session) facts(source report.Fact) []report.Fact {
	module := filepath.Base(s.tool.Root())
	if text, err := os.ReadFile(s.tool.GOMOD); err == nil {
		module = modfile.ModulePath(text)
	}
	all := []report.Fact{{Name: "Module", Value: module}, source, {Name: "Date", Value: time.Now().Format("2006-01-02 15:04 MST")}}
	if s.probe == nil { // the profiles may be of any machine
		return all
	}
	machine := measure.ThisMachine()
	all = append(all,
		report.Fact{Name: "Go", Value: fmt.Sprintf("%s %s/%s", s.tool.GOVERSION, s.tool.GOOS, s.tool.GOARCH)},
		report.Fact{Name: "CPU", Value: machine.CPU + ", " + unit.Plural(machine.Procs, "processor")},
		report.Fact{Name: "Load", Value: string(s.load)}, report.Fact{Name: "Added heap", Value: s.heap.String()}, report.Fact{Name: "Memory", Value: s.memory.String()},
		report.Fact{Name: "GOGC", Value: os.Getenv("GOGC")}, report.Fact{Name: "GOMEMLIMIT", Value: os.Getenv("GOMEMLIMIT")})
	return slices.DeleteFunc(all, func(f report.Fact) bool { return f.Value == "" })
}

// publish prints the result, and saves its files. Only one thing goes to standard
// output: the JSON, the patch, or the report in some form.
func (s *session) publish() error {
	if s.Asked = s.tries(); s.failure != nil {
		s.Failure = s.failure.Error()
	}
	saveErr := s.makeDir()
	document, err := s.JSON()
	if err != nil {
		return err
	}
	if s.dir != "" {
		saveErr = s.saveReport(document)
	}
	switch {
	case s.json:
		_, err := s.stdout.Write(document)
		return errors.Join(err, saveErr)
	case s.sarif:
		return errors.Join(s.WriteSARIF(s.stdout, s.baseline), saveErr)
	case s.markdown:
		return errors.Join(report.WriteMarkdown(s.stdout, s.GateSections()), saveErr)
	}
	w := s.stdout
	if s.diff {
		w = s.stderr
	}
	fmt.Fprintln(s.stderr)
	s.Print(report.NewPrinter(w))
	if saveErr == nil && s.dir != "" {
		fmt.Fprintln(w, "Report:", report.Printable(s.dir.Path(report.PageName)))
	}
	if s.diff && s.Patch != nil {
		_, err = io.WriteString(s.stdout, s.Patch.Diff)
	}
	return errors.Join(err, saveErr)
}

// makeDir chooses the directory of the report, unless the output could not say where that is, or it would have no sites.
func (s *session) makeDir() (err error) {
	if s.dir == "" && !s.json && !s.markdown && !s.sarif && s.program != nil {
		dir, err := os.MkdirTemp("", "repool-suggest-") // not the current directory, which is the user's module
		if err != nil {
			return err
		}
		s.dir = report.Dir(dir)
	}
	if s.dir != "" && s.Patch != nil {
		s.PatchFile, err = filepath.Abs(s.dir.Path(patchName))
	}
	return err
}

func (s *session) saveReport(document []byte) error {
	all := []error{s.dir.WriteFile(jsonName, document), s.dir.Save(s.Report())}
	if s.Patch != nil {
		all = append(all, s.dir.WriteFile(patchName, []byte(s.Patch.Diff)))
	} else if err := os.Remove(s.dir.Path(patchName)); !errors.Is(err, fs.ErrNotExist) { // an earlier run's would mislead
		all = append(all, err)
	}
	for name, p := range s.files {
		var packed bytes.Buffer
		all = append(all, p.Write(&packed), s.dir.WriteFile(name, packed.Bytes()))
	}
	return errors.Join(all...)
}
