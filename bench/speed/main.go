//go:build !race

// Speed times repool beside other pools. It does not build with the race
// detector, because syncx does not.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"github.com/repool-go/repool/bench/internal/board"
)

var method = fmt.Sprintf(`Entrants take turns for at least %v, in %d rounds, each round with new pools. Where the linker puts a
loop moves its speed by more than a run's noise does, so this is repeated in several builds, each with
the functions in another order. "Times faster" is the median of the ratios to the first row within a
round; "by build" is the range of that median over the builds. repool counts every operation, and has no
hook but New unless the row says so. sync.Pool holds pointers unless the row says so.

In a virtual machine, the host may run another thread on the same core. That slows every entrant, and widens
most of repool's leads. The low end of a range is often a build that had its core to itself.`, turn, rounds)

func main() {
	if name := os.Getenv(contestVariable); name != "" {
		board.Must(json.NewEncoder(os.Stdout).Encode(contestNamed(name).run()))
		return
	}
	var s scores
	flag.UintVar(&s.builds, "builds", 5, "repeat each contest in so many `builds`, or with 0 run it in this one")
	defer s.removeBuilds()

	part := board.Part{Name: "Speed", Method: method}
	for _, c := range contests {
		part.Sections = append(part.Sections, board.Section{Name: c.name, Run: func(t *board.Table) { s.add(t, c) }})
	}
	part.Main()
	board.Section{Name: "Leads and losses, the worst first", Run: s.rank}.Print(os.Stdout)
}
