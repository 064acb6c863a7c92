//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/bench/internal/realmod"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

const remediesHead = "| program | memory's share of the CPU | recommended | CPU, reported | afresh | peak RSS, reported | afresh |\n|---|--:|---|--:|--:|--:|--:|"

// An outcome is a remedy in suggest's JSON.
type outcome struct {
	Name     string
	Env      []string
	Commands []string
	CPU      float64 `json:"cpu_nanoseconds"`
	RSS      float64 `json:"peak_rss_bytes"`
}

// followAdvice does what repool suggest --compare recommends, and measures that without the probe.
func (p program) followAdvice(c *realmod.Copy) {
	var report struct {
		CPU            struct{ Collector, Allocator float64 }
		Remedies       []outcome
		Recommendation *outcome
	}
	scoreboard.Must(json.Unmarshal(p.suggest(c, "--compare", "--save", "--json"), &report))
	head := fmt.Sprintf("| %s | %.0f%% ", p.name, 100*(report.CPU.Collector+report.CPU.Allocator))
	best := report.Recommendation
	if best == nil {
		fmt.Println(head + "| nothing | | | | |")
		return
	}
	must(c.Go("build", "-o", "plain.exe", p.pkg))
	recommends := func(start string) bool {
		return slices.ContainsFunc(best.Commands, func(line string) bool { return strings.HasPrefix(line, start) })
	}
	if recommends("git") {
		must(c.Shell(best.Commands[0]))
	}
	if recommends("repool go") {
		must(c.Repool("go", "build", "-o", "patched.exe", p.pkg))
	} else {
		must(c.Go("build", "-o", "patched.exe", p.pkg))
	}
	var cpu, ratio, rss []float64
	for range *rounds {
		plain, cured := p.run(c.Dir, "plain.exe"), p.run(c.Dir, "patched.exe", best.Env...)
		cpu, ratio, rss = append(cpu, 1e9*cured.cpu), append(ratio, cured.cpu/plain.cpu), append(rss, cured.rss)
	}
	fmt.Printf("%s| %s | %s (%.2f) | %s (%.2f) | %s | %s |\n", head, best.Name, unit.Nanoseconds.Format(best.CPU), best.CPU/report.Remedies[0].CPU,
		unit.Nanoseconds.Format(stats.Median(cpu)), stats.Median(ratio), unit.Size(best.RSS), unit.Size(stats.Median(rss)))
}
