package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"
)

// A Printer writes the parts of a report as text, so that each can be shown
// as soon as it is known.
type Printer struct {
	Out   io.Writer
	Color bool
}

// NewPrinter returns a Printer that has colour if out is a terminal.
func NewPrinter(out io.Writer) Printer {
	f, ok := out.(*os.File)
	return Printer{Out: out, Color: ok && term.IsTerminal(int(f.Fd()))}
}

const proseWidth = 78

var (
	bold  = text.Colors{text.Bold}
	tones = map[Tone]text.Colors{Good: {text.FgGreen}, Bad: {text.FgRed}, Faint: {text.Faint}}
)

// Header prints the title, facts and notes of r.
func (p Printer) Header(r *Report) {
	fmt.Fprintln(p.Out, p.paint(bold, r.Title))
	for _, f := range r.Facts {
		p.paragraph("  ", f.Name+": "+f.Value, nil)
	}
	fmt.Fprintln(p.Out)
	for _, note := range r.Notes {
		p.paragraph("", note, tones[Faint])
	}
	fmt.Fprintln(p.Out)
}

// Section prints s, without its figures.
func (p Printer) Section(s Section) {
	fmt.Fprintln(p.Out, p.paint(bold, "== "+s.Name+": "+s.Title))
	if s.Method != "" {
		p.paragraph("", s.Method, tones[Faint])
	}
	fmt.Fprintln(p.Out)
	for _, t := range s.Tables {
		p.table(t)
	}
	for _, v := range s.Verdict {
		p.paragraph("> ", v, bold)
	}
	if s.Code != "" {
		p.code(s.Code)
	}
	fmt.Fprintln(p.Out)
}

// Summary prints the headline of each section of r.
func (p Printer) Summary(r *Report) {
	fmt.Fprintln(p.Out, p.paint(bold, "== Summary"))
	indent := 0
	for _, s := range r.Sections {
		indent = max(indent, len(s.Name)+2)
	}
	for _, s := range r.Sections {
		p.paragraph(fmt.Sprintf("%-*s", indent, s.Name), s.Headline(), nil)
	}
	fmt.Fprintln(p.Out)
}

// paragraph prints s wrapped, hanging from lead.
func (p Printer) paragraph(lead, s string, colors text.Colors) {
	lead = Printable(lead)
	indent := text.StringWidth(lead)
	for line := range strings.SplitSeq(text.WrapSoft(Printable(s), max(proseWidth-indent, proseWidth/2)), "\n") {
		fmt.Fprintln(p.Out, lead+p.paint(colors, strings.TrimRight(line, " ")))
		lead = strings.Repeat(" ", indent)
	}
}

// code prints s unwrapped, and with its tabs.
func (p Printer) code(s string) {
	fmt.Fprintln(p.Out)
	for line := range strings.Lines(s) {
		rest := strings.TrimLeft(line, "\t")
		fmt.Fprintln(p.Out, line[:len(line)-len(rest)]+Printable(strings.TrimSuffix(rest, "\n")))
	}
}

func (p Printer) table(t Table) {
	w := table.NewWriter()
	w.SetStyle(table.Style{
		Box:     table.BoxStyle{MiddleHorizontal: "-", MiddleSeparator: "--", MiddleVertical: "  "},
		Options: table.Options{SeparateColumns: true, SeparateHeader: true},
	})
	w.SuppressTrailingSpaces()

	var header table.Row
	var columns []table.ColumnConfig
	for i, c := range t.Columns {
		align := text.AlignLeft
		if c.Numeric {
			align = text.AlignRight
		}
		header = append(header, Printable(c.Name))
		columns = append(columns, table.ColumnConfig{Number: i + 1, Align: align, AlignHeader: align})
	}
	w.AppendHeader(header)
	w.SetColumnConfigs(columns)
	for _, block := range t.Blocks {
		for _, cells := range block {
			var row table.Row
			for _, c := range cells {
				row = append(row, p.paint(tones[c.Tone], c.Text))
			}
			w.AppendRow(row)
		}
	}
	fmt.Fprintf(p.Out, "%s\n%s\n\n", Printable(t.Title), w.Render())
}

func (p Printer) paint(colors text.Colors, s string) string {
	s = Printable(s)
	if p.Color {
		return colors.Sprint(s)
	}
	return s
}

// Printable replaces the characters that a terminal would obey.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
