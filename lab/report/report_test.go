package report

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/unit"
)

// saying returns a report that has s wherever text can go.
func saying(s string) *Report {
	section := Section{
		Name: s, Title: s, Method: s, Verdict: []string{s}, Code: s,
		Tables: []Table{{Title: s, Columns: []Column{{Name: s}}, Blocks: [][]Row{{{{Text: s, Tone: Good}}}}}},
		Figures: []Figure{{"figure", chart.Bars{
			Title: s, By: s, Groups: []string{s},
			Value:  chart.Axis{Label: s, Unit: unit.Count},
			Series: []chart.Series{{Name: s, Points: []chart.Point{{Y: 1}}}},
		}}},
	}
	return &Report{Title: s, Facts: []Fact{{s, s}}, Notes: []string{s}, Sections: []Section{section, section}}
}

func printed(r *Report, color bool) string {
	var out strings.Builder
	p := Printer{&out, color}
	p.Header(r)
	p.Section(r.Sections[0])
	p.Summary(r)
	return out.String()
}

func read(t *testing.T, d Dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(d.Path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSectionAsText(t *testing.T) {
	var out strings.Builder
	Printer{Out: &out}.Section(Section{
		Name: "name", Title: "Title", Method: "Method.",
		Verdict: []string{strings.Repeat("word ", 16) + "end."},
		Code:    "if x {\n\ty()\n}\n",
		Tables: []Table{{
			Title:   "Table",
			Columns: []Column{{Name: "pool"}, {Name: "time", Numeric: true}},
			Blocks:  [][]Row{{{{Text: "a"}, {Text: "1 µs"}}}, {{{Text: "longer"}, {Text: "100 ns", Tone: Bad}}}},
		}},
	})
	const want = `== name: Title
Method.

Table
pool      time
--------------
a         1 µs
longer  100 ns

> word word word word word word word word word word word word word word word
  word end.

if x {
	y()
}

`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestColorChangesNothingElse(t *testing.T) {
	text.EnableColors() // whatever NO_COLOR says
	r := saying("plain")
	colored, plain := printed(r, true), printed(r, false)
	if colored == plain {
		t.Error("no colour")
	}
	if got := text.StripEscape(colored); got != plain {
		t.Errorf("without its colour:\n%s\nwant:\n%s", got, plain)
	}
}

func TestTextCannotDriveTheTerminal(t *testing.T) {
	if out := printed(saying("\x1b[2J\r\u009b"), false); strings.ContainsAny(out, "\x1b\r\u009b") {
		t.Errorf("control characters in %q", out)
	}
}

func TestSave(t *testing.T) {
	const markup = `"><script>alert(1)</script>`
	d := Dir(t.TempDir())
	if err := d.Save(saying(markup)); err != nil {
		t.Fatal(err)
	}
	page := read(t, d, PageName)
	if !strings.Contains(page, read(t, d, "figure.svg")) {
		t.Error("the page does not hold the chart")
	}
	for _, want := range []string{`<td class="good">` + html.EscapeString(markup), "color-scheme: light dark"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, foreign := range []string{"<script", "<link", "src=", "url(", "@import"} {
		if strings.Contains(page, foreign) {
			t.Errorf("the page has %q", foreign)
		}
	}
}

func TestFigureStaysInDir(t *testing.T) {
	d, r := Dir(filepath.Join(t.TempDir(), "out")), saying("")
	r.Sections[0].Figures[0].Name = "../outside"
	if err := d.Prepare(); err != nil {
		t.Fatal(err)
	}
	if err := d.Save(r); err == nil {
		t.Error("saved a figure outside the directory")
	}
}

func TestPrepareChangesNoFile(t *testing.T) {
	d := Dir(t.TempDir())
	if err := d.WriteFile(PageName, []byte("earlier")); err != nil {
		t.Fatal(err)
	}
	if err := d.Prepare("other"); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(string(d)); len(files) != 1 || read(t, d, PageName) != "earlier" {
		t.Errorf("now there is %v, and the page says %q", files, read(t, d, PageName))
	}
}
