package browser

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/repool-go/repool/lab/experiment"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/verdict"
)

const (
	root       = "../../.."
	phoneWidth = 360
	tablesFit  = `[...document.querySelectorAll("div.scroll")].every(s => s.scrollWidth <= s.clientWidth)`
)

func TestReports(t *testing.T) {
	b := Start(t)
	b.Resize(t, phoneWidth, "light")
	open := func(t *testing.T, dir string) {
		b.Do(t, chromedp.Navigate("file://"+filepath.ToSlash(filepath.Join(dir, report.PageName))))
		b.Await(t, `(document.querySelectorAll("details").forEach(d => d.open = true), document.documentElement.scrollWidth <= %d)`, phoneWidth)
	}
	run := func(t *testing.T, args ...string) {
		if testing.Short() {
			t.Skip("builds the command")
		}
		dir := t.TempDir()
		cmd := exec.Command("go", append([]string{"run", "-C", root + "/cmd/repool", ".", args[0], "--out", dir}, args[1:]...)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		open(t, dir)
	}
	const saved = "internal/record/testdata/v1.json"

	t.Run("tune", func(t *testing.T) {
		run(t, "tune", "--sizes", "../../docs/workloads/access.log", "--rate", "500", "--latency", "40ms")
		b.Screenshot(t, "tune-phone")
		b.Await(t, tablesFit)
		b.Await(t, `(() => {
			const bytes = text => parseFloat(text) * ({ KiB: 1 << 10, MiB: 1 << 20 }[text.split(" ")[1]] ?? 1);
			const allocated = name => bytes([...document.querySelectorAll("tr")].find(r => r.cells[0].textContent === name).cells[4].textContent);
			const best = [...advice.innerText.matchAll(/the best is (.*?):/g)];
			return best.length > 0 && best.every(([, name]) => allocated(name) < allocated("no pool"));
		})()`)
	})
	t.Run("tune, of a profile", func(t *testing.T) {
		run(t, "tune", "--sizes", saved)
		b.Screenshot(t, "tune-profile-phone")
		b.Await(t, tablesFit)
	})
	t.Run("profile", func(t *testing.T) {
		run(t, "profile", "--report", saved)
		b.Await(t, `/About [\d.]+%% of that did not go through any pool/.test(document.body.innerText)`)
	})
	t.Run("bench, with noise in its last row", func(t *testing.T) {
		dir := t.TempDir()
		if err := report.Dir(dir).Save(&report.Report{Sections: []report.Section{verdict.Sizes.Section(noisyAtTheEnd())}}); err != nil {
			t.Fatal(err)
		}
		open(t, dir)
		b.Await(t, `document.querySelector(".verdict li").textContent.includes("pays from 32 B (10× faster than no pool, but within noise at 128 KiB)")`)
	})
}

// noisyAtTheEnd has pools that are ten times as fast as none, but for some rounds at the largest size.
func noisyAtTheEnd() *measure.Experiment {
	e := experiment.Sizes(1)
	for trial, entrant := range e.Entrants() {
		for round := range 7 {
			time := 10.0
			if entrant.Impl == measure.None || trial.X == 128<<10 && round%2 == 1 {
				time = 100
			}
			values := map[measure.Metric]float64{
				measure.Time: time, measure.Bytes: 0, measure.Allocs: 0, measure.Collections: 0, measure.GCShare: 0, measure.GCPause: 0,
			}
			entrant.Samples = append(entrant.Samples, measure.Sample{Values: values})
		}
	}
	return e
}
