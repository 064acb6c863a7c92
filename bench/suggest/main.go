// Suggest runs repool suggest --fix on copies of real modules, and checks that no
// patch changes the result of a test. It fetches the modules through the go command.
package main

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/repool-go/repool/bench/internal/realmod"
	"github.com/repool-go/repool/bench/internal/scoreboard"
)

const method = "Each row is one run of [`repool suggest --fix`](suggest.md) on a fresh copy, with no edit by hand.\n" +
	`The work is a benchmark of the module's usual job, which we wrote. The benchmarks of twenty modules were written
first. Ten of those modules were then studied while the rules were written, and ten were kept aside. The last table
has the modules that the command was first designed for.

"Could go" is the command's estimate of the allocation that all its advice would remove. The costs are from its own
proof: with the patch, as a share of before. "Same" means within noise. In a geometric mean, "same" and a module with
no patch count as 100%. After a patch, the module's tests are compared with those of an unchanged copy: plain, with
-race, and with REPOOL_CHECK=1. Tests that would dial another machine are left out.

` + "This part fetches the modules. `go run ./bench/suggest -module REGEXP` repeats some rows, `-dir DIR` keeps their\n" +
	"patched copies and reports, and `-repool PATH` tries another build of the command."

//go:embed testdata
var benchmarks embed.FS

var (
	only      = flag.String("module", "", "try only the modules that match this `regexp`")
	kept      = flag.String("dir", "", "work in this `directory`, and keep the patched copies and the reports")
	command   = flag.String("repool", "", "run the repool command at this absolute `path`, and not that of this clone")
	withTests = flag.Bool("tests", true, "compare the tests of each patched module")
	natsLoad  = flag.String("nats-load", "", "only send messages to the nats-server at this `address`")
)

// failures are reported after the tables, so that one module does not cost the rows of the others.
var failures []error

func main() {
	if len(os.Args) == 3 && os.Args[1] == "-nats-load" {
		flag.Parse()
		scoreboard.Must(loadNATS(*natsLoad))
		return
	}
	scoreboard.Part{Name: "Suggest", Method: method, Sections: []scoreboard.Section{
		{Name: "repool suggest on ten modules kept aside", Run: func(t *scoreboard.Table) { meanRow(t, table(t, keptAside)) }},
		{Name: "repool suggest on ten modules studied", Run: func(t *scoreboard.Table) { meanRow(t, table(t, studied)) }},
		{Name: "repool suggest on modules that it was designed for", Run: func(t *scoreboard.Table) { table(t, known) }},
	}}.Main()
	scoreboard.Must(errors.Join(failures...))
}

// table prints a row for each trial, and returns the share of its allocation that is left.
func table(t *scoreboard.Table, trials []trial) (left []float64) {
	selected, err := regexp.Compile(*only)
	scoreboard.Must(err)
	workshop, err := realmod.NewWorkshop(*kept)
	scoreboard.Must(err)
	workshop.Command = cmp.Or(*command, workshop.Command)
	t.Row("module", "work", "largest site", "could go", "patch", "allocation", "CPU time", "peak RSS", "its tests")
	for _, trial := range trials {
		if selected.MatchString(trial.Path) {
			log.Printf("trying %s", trial.Name())
			r, tests, err := trial.run(workshop)
			if failures = append(failures, err); err == nil {
				t.Row(slices.Concat([]string{trial.Name() + " " + shortVersion(trial.Version), trial.work}, r.cells(), []string{tests})...)
				left = append(left, r.cost("bytes"))
			}
		}
	}
	scoreboard.Must(workshop.Close())
	return left
}

func meanRow(t *scoreboard.Table, left []float64) {
	if len(left) < 2 {
		return
	}
	product := 1.0
	for _, share := range left {
		product *= share
	}
	t.Row("geometric mean", "", "", "", "", percent(math.Pow(product, 1/float64(len(left)))), "", "", "")
}

func percent(share float64) string {
	if share < 0.1 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// shortVersion keeps only the commit of a pseudo-version.
func shortVersion(v string) string {
	return regexp.MustCompile(`^v0\.0\.0-\d+-(.{7}).*`).ReplaceAllString(v, "$1")
}

// A result is the part of the command's JSON that the table has.
type result struct {
	Bytes     float64
	Removable float64 `json:"removable_bytes"`
	Sites     []struct {
		File, Answer, Cure string
		Line               int
		Share              float64
	}
	Patch *struct{ Written bool }
	Proof struct {
		Costs []struct {
			Name          string
			Before, After float64
			Noise         bool
		}
	}
}

// cost returns a cost with the patch as a share of before. It is 1 without a patch, and within noise.
func (r result) cost(name string) float64 {
	for _, c := range r.Proof.Costs {
		if c.Name == name && !c.Noise && r.patched() {
			return c.After / c.Before
		}
	}
	return 1
}

func (r result) patched() bool { return r.Patch != nil && r.Patch.Written }

// cells returns the columns from "largest site" to "peak RSS".
func (r result) cells() []string {
	top := r.Sites[0]
	for _, s := range r.Sites { // which are ranked by cost
		if s.Share > top.Share {
			top = s
		}
	}
	row := []string{fmt.Sprintf("%s:%d, %.0f%%, %s", filepath.Base(top.File), top.Line, 100*top.Share, top.Answer), fmt.Sprintf("%.0f%%", min(100*r.Removable/r.Bytes, 99))}
	if !r.patched() {
		return append(row, "none", "", "", "")
	}
	var cures []string
	for _, s := range r.Sites {
		if cure, _, _ := strings.Cut(s.Cure, "["); s.Answer == "patch" && !slices.Contains(cures, cure) {
			cures = append(cures, cure)
		}
	}
	row = append(row, strings.Join(cures, ", "))
	for _, name := range []string{"bytes", "cpu_nanoseconds", "peak_rss_bytes"} {
		if share := r.cost(name); share == 1 {
			row = append(row, "same")
		} else {
			row = append(row, percent(share))
		}
	}
	return row
}

// run patches a copy of the module. If there was a patch, it also compares the tests.
func (t trial) run(workshop *realmod.Workshop) (r result, tests string, err error) {
	c, err := workshop.Copy(t.Module, "after")
	if err != nil {
		return r, "", err
	}
	if r, err = t.suggest(c); err == nil && r.patched() && *withTests {
		tests, err = compareTests(workshop, c)
	}
	return r, tests, err
}

func (t trial) suggest(c *realmod.Copy) (r result, err error) {
	args := []string{"suggest", "--fix", "--json", "--out", filepath.Join(c.Dir+"-report", t.benchmark)}
	if t.file == "" {
		if args, err = appendNATS(args, c); err != nil {
			return r, err
		}
	} else {
		src, _ := benchmarks.ReadFile("testdata/" + t.file) // it is embedded
		file := filepath.Join(c.Dir, "ordinary_use_test.go")
		if err := os.WriteFile(file, src, 0o666); err != nil {
			return r, err
		}
		defer func() { err = errors.Join(err, os.Remove(file)) }()
		args = append(args, "--", "go", "test", "-vet=off", "-run", "NONE", "-bench", t.benchmark, "-benchtime", "500ms", ".")
	}
	out, err := c.Repool(args...)
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal(out, &r)
}

// compareTests fails if a test of the patched copy has another result than in a fresh one.
func compareTests(workshop *realmod.Workshop, patched *realmod.Copy) (summary string, err error) {
	fresh, err := workshop.Copy(patched.Module, "before")
	if err != nil {
		return "", err
	}
	for _, mode := range realmod.Modes {
		before, err := fresh.Test(mode)
		if err != nil {
			return "", err
		}
		after, err := patched.Test(mode)
		if err != nil {
			return "", err
		}
		if differences := before.Differences(after); differences != nil {
			return "", fmt.Errorf("%s, %s: the patch changes results:\n%s", patched.Name(), mode.Name, strings.Join(differences, "\n"))
		}
		if summary == "" {
			if summary = fmt.Sprintf("%d pass", after.Count("pass")); after.Count("fail") > 0 {
				summary += fmt.Sprintf(", %d fail", after.Count("fail"))
			}
		}
	}
	return summary + ", as before", nil
}
