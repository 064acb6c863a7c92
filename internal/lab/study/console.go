package study

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/repool-go/repool/internal/lab/report"
)

// A console is standard output. Only a terminal gets colour and a progress bar.
type console struct {
	report.Printer
	terminal bool
}

func newConsole(out io.Writer) console {
	f, ok := out.(*os.File)
	terminal := ok && term.IsTerminal(int(f.Fd()))
	return console{report.Printer{Out: out, Color: terminal}, terminal}
}

// progress returns functions that draw and erase a bar. The bar has no
// goroutine, which would disturb the measuring, and its errors are of no
// consequence.
func (c console) progress(label string) (show func(done, total int), erase func()) {
	if !c.terminal {
		return func(int, int) {}, func() {}
	}
	const steps = 1000
	bar := progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(c.Out),
		progressbar.OptionSetDescription(label),
		progressbar.OptionUseANSICodes(true),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
	)
	return func(done, total int) { _ = bar.Set(steps * done / total) }, func() { _ = bar.Clear() }
}
