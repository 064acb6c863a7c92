//go:build linux

// Gobuild measures repool go on a service of ours, with no profile, and on five programs of
// other people's, each with a profile of its usual work. It prints the table of docs/go.md,
// and with -remedies that of docs/suggest.md.
package main

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/bench/internal/realmod"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

var (
	dir      = flag.String("dir", "", "work in this `directory`, and keep it")
	rounds   = flag.Int("rounds", 7, "how often each build runs")
	tests    = flag.Bool("tests", false, "compare each program's tests under go test and repool go test, and measure nothing")
	remedies = flag.Bool("remedies", false, "measure afresh what repool suggest --compare recommends")
	load     = flag.String("load", "", "only put the load of the program that -run names on this `address`")
)

//go:embed testdata/meter.go.txt
var meterSource []byte

func main() {
	log.SetFlags(0)
	selected := scoreboard.ParseFlags()
	chosen := slices.DeleteFunc(programs, func(p program) bool { return !selected.MatchString(p.name) })
	if *load != "" {
		chosen[0].load(dial(*load))
		return
	}
	w := must(realmod.NewWorkshop(*dir))
	machine := measure.ThisMachine()
	fmt.Printf("%s, %d processors, %s\n\n", machine.CPU, machine.Procs, machine.Go)
	switch {
	case *remedies:
		fmt.Println(remediesHead)
	case *tests:
		fmt.Println("| program | mode | passed | failed | differences |\n|---|---|--:|--:|---|")
	default:
		fmt.Println("| program | work | sites | CPU | allocation | peak RSS |\n|---|---|---|--:|--:|--:|")
	}
	for _, p := range chosen {
		switch {
		case *remedies:
			p.followAdvice(p.copy(w))
		case !*tests:
			p.measure(p.prepare(w))
		case p.Path != "":
			p.compareTests(p.prepare(w))
		}
	}
	scoreboard.Must(w.Close())
}

func (p program) copy(w *realmod.Workshop) *realmod.Copy {
	if p.Path == "" {
		return must(w.CopyDir("bench/gobuild/testdata/service"))
	}
	return must(w.Copy(p.Module, "go"))
}

// prepare copies the program, and saves its profile.
func (p program) prepare(w *realmod.Workshop) *realmod.Copy {
	c := p.copy(w)
	if p.Path != "" {
		must(c.Go("mod", "edit", "-dropreplace=github.com/repool-go/repool")) // the command carries it
		p.suggest(c, "--save")
	}
	return c
}

// suggest runs repool suggest on the program's work, and returns what that prints.
func (p program) suggest(c *realmod.Copy, flags ...string) []byte {
	args, address := p.withAddress()
	suggest := append([]string{"suggest", "--out", filepath.Join(c.Dir, "_report")}, flags...)
	if p.load != nil {
		suggest = append(suggest, "--load", fmt.Sprintf(`"%s" -run %s -load %s`, must(os.Executable()), p.name, address))
	} else {
		var input bytes.Buffer
		p.input(&input)
		scoreboard.Must(os.WriteFile(filepath.Join(c.Dir, "input"), input.Bytes(), 0o666))
	}
	return must(c.Repool(slices.Concat(suggest, []string{"--", "go", "run", p.pkg}, args)...))
}

func (p program) measure(c *realmod.Copy) {
	scoreboard.Must(os.WriteFile(filepath.Join(c.Dir, p.pkg, "meter.go"), meterSource, 0o666))
	must(c.Go("build", "-o", "plain.exe", p.pkg))
	said, err := c.Command("go", "build", "-o", "patched.exe", p.pkg).CombinedOutput()
	if err != nil {
		log.Fatalf("%v\n%s", err, said)
	}
	meter := filepath.Join(c.Dir, "meter")
	var costs [2][]cost
	for round := range *rounds {
		for turn := range 2 {
			i := (round + turn) % 2 // so that a drift favours neither
			cost := p.run(c.Dir, []string{"plain.exe", "patched.exe"}[i], "METER="+meter)
			cost.bytes = must(strconv.ParseFloat(string(must(os.ReadFile(meter))), 64))
			costs[i] = append(costs[i], cost)
		}
		if costs[0][round].output != costs[1][round].output {
			log.Fatalf("%s prints something else when it is patched", p.name)
		}
	}
	medians := func(of func(cost) float64) (before, after, ratio float64) {
		var all [3][]float64
		for round, c := range costs[0] {
			patched := of(costs[1][round])
			all[0], all[1], all[2] = append(all[0], of(c)), append(all[1], patched), append(all[2], patched/of(c))
		}
		return stats.Median(all[0]), stats.Median(all[1]), stats.Median(all[2])
	}
	sizes := func(before, after, ratio float64) string {
		return fmt.Sprintf("%.2f (%s to %s)", ratio, unit.Size(before), unit.Size(after))
	}
	_, _, cpu := medians(func(c cost) float64 { return c.cpu })
	fmt.Printf("| %s | %s | %s | %.2f | %s | %s |\n", strings.TrimSpace(p.name+" "+p.Version), p.work, strings.TrimSpace(strings.TrimPrefix(string(said), "repool:")), cpu,
		sizes(medians(func(c cost) float64 { return c.bytes })), sizes(medians(func(c cost) float64 { return c.rss })))
}

func (p program) compareTests(c *realmod.Copy) {
	for _, mode := range realmod.Modes {
		before := must(c.Test(mode))
		mode.Patched = true
		after := must(c.Test(mode))
		fmt.Printf("| %s | %s | %d | %d | %s |\n", p.name, mode.Name, after.Count("pass"), after.Count("fail"), strings.Join(before.Differences(after), "; "))
	}
}
