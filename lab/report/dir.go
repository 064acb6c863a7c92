package report

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
)

// PageName is the file in a Dir that holds the whole report.
const PageName = "report.html"

//go:embed page.html page.css
var pageFiles embed.FS

// A Dir is a directory for a report.
type Dir string

// Prepare makes d, and checks that the page and the other named files can be
// written there. Call it before doing work that is costly to lose.
func (d Dir) Prepare(others ...string) error {
	if d == "" {
		return errors.New("the name of the output directory is empty")
	}
	if err := d.probe(append([]string{PageName}, others...)); err != nil {
		return fmt.Errorf("cannot write to %s: %w", d, err)
	}
	return nil
}

func (d Dir) probe(names []string) error {
	if err := os.MkdirAll(string(d), 0o777); err != nil {
		return err
	}
	scratch, err := os.CreateTemp(string(d), ".probe")
	if err != nil {
		return err
	}
	if err := errors.Join(scratch.Close(), os.Remove(scratch.Name())); err != nil {
		return err
	}
	for _, name := range names {
		f, err := os.OpenFile(d.Path(name), os.O_WRONLY, 0)
		if err == nil {
			err = f.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Path returns the path of the named file in d.
func (d Dir) Path(name string) string {
	return filepath.Join(string(d), name)
}

// WriteFile creates or replaces the named file in d.
func (d Dir) WriteFile(name string, data []byte) error {
	if name != filepath.Base(name) {
		return fmt.Errorf("%q is not the name of a file", name)
	}
	return os.WriteFile(d.Path(name), data, 0o666)
}

// Save writes the page of r, and a file for each of its figures.
func (d Dir) Save(r *Report) error {
	drawn := make(map[string]template.HTML)
	for _, s := range r.AllSections() {
		for _, f := range s.Figures {
			svg, err := f.Chart.SVG()
			if err != nil {
				return fmt.Errorf("chart %s: %w", f.Name, err)
			}
			if err := d.WriteFile(f.Name+".svg", []byte(svg)); err != nil {
				return err
			}
			drawn[f.Name] = template.HTML(svg) // a chart escapes its own text
		}
	}

	page, err := template.ParseFS(pageFiles, "page.html", "page.css")
	if err != nil {
		return err
	}
	var html bytes.Buffer
	err = page.Execute(&html, struct {
		*Report
		Drawn map[string]template.HTML
	}{r, drawn})
	if err != nil {
		return err
	}
	return d.WriteFile(PageName, html.Bytes())
}
