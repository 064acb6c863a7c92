package runner

import (
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/repool-go/repool/lab/report"
)

// progress returns functions that draw and erase a bar, on a terminal only. The
// bar has no goroutine, which would disturb the measuring, and its errors are of
// no consequence.
func progress(p report.Printer, label string) (show func(done, total int), erase func()) {
	if !p.Color {
		return func(int, int) {}, func() {}
	}
	const steps = 1000
	bar := progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(p.Out),
		progressbar.OptionSetDescription(label),
		progressbar.OptionUseANSICodes(true),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
	)
	return func(done, total int) { _ = bar.Set(steps * done / total) }, func() { _ = bar.Clear() }
}
