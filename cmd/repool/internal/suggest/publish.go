package suggest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/repool-go/repool/lab/report"
)

const (
	jsonName    = "suggest.json"
	patchName   = "suggest.patch"
	profileName = "allocs.pprof"
)

// publish prints the result, and saves its files. Only one thing goes to standard
// output: the JSON, the patch or the report.
func (s *session) publish() error {
	s.Asked = s.diff || s.fix
	if s.failure != nil {
		s.Failure = s.failure.Error()
	}
	document, err := s.JSON()
	if err != nil {
		return err
	}
	saveErr := s.saveReport(document)
	if s.json {
		_, err := s.stdout.Write(document)
		return errors.Join(err, saveErr)
	}
	w := s.stdout
	if s.diff {
		w = s.stderr
	}
	fmt.Fprintln(s.stderr)
	s.Print(report.NewPrinter(w))
	if saveErr == nil {
		fmt.Fprintln(w, "Report:", report.Printable(s.dir.Path(report.PageName)))
	}
	if s.diff && s.Patch != nil {
		_, err = io.WriteString(s.stdout, s.Patch.Diff)
	}
	return errors.Join(err, saveErr)
}

func (s *session) saveReport(document []byte) error {
	if s.dir == "" {
		if s.json { // which could not say where they are
			return nil
		}
		dir, err := os.MkdirTemp("", "repool-suggest-") // not the current directory, which is the user's module
		if err != nil {
			return err
		}
		s.dir = report.Dir(dir)
	}
	all := []error{s.dir.WriteFile(jsonName, document), s.dir.Save(s.Report())}
	if s.Patch != nil {
		all = append(all, s.dir.WriteFile(patchName, []byte(s.Patch.Diff)))
	} else if err := os.Remove(s.dir.Path(patchName)); !errors.Is(err, fs.ErrNotExist) { // an earlier run's would mislead
		all = append(all, err)
	}
	if s.profile != nil {
		var packed bytes.Buffer
		all = append(all, s.profile.Write(&packed), s.dir.WriteFile(profileName, packed.Bytes()))
	}
	return errors.Join(all...)
}
