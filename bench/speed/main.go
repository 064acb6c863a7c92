//go:build !race

// Speed times repool beside other pools. It does not build with the race
// detector, because syncx does not.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"github.com/repool-go/repool/bench/internal/scoreboard"
)

var method = fmt.Sprintf(`Entrants take turns of about %v on new, warmed pools, in %d rounds. That is repeated in %d builds, with the functions in other
orders. "Times faster" is the median of the ratios to the first row within a round, and "by build" is its range.
repool has no hook but New unless the row says so, and counts every operation.`, effort.Loop, effort.Rounds, builds)

const builds = 5

func main() {
	if name := os.Getenv(contestVariable); name != "" {
		scoreboard.Must(json.NewEncoder(os.Stdout).Encode(contestNamed(name).run()))
		return
	}
	var s scores
	flag.UintVar(&s.builds, "builds", builds, "repeat each contest in this many `builds`, or with 0 run it in this one")
	defer s.removeBuilds()

	part := scoreboard.Part{Name: "Speed", Method: method}
	for _, c := range contests {
		part.Sections = append(part.Sections, scoreboard.Section{Name: c.name, Run: func(t *scoreboard.Table) { s.add(t, c) }})
	}
	part.Main()
	scoreboard.Section{Name: "Where repool is behind its fastest rival", Run: s.rank}.Print(os.Stdout)
}
