// Poolio measures package poolio beside the standard library and pools written by hand.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/repool-go/repool/bench/internal/scoreboard"
)

var method = fmt.Sprintf(`For replies, one goroutine keeps some open. It sends the oldest to io.Discard, gives its buffer back, and writes a
new one. Each figure is the median of %d processes, which warm up for %v and are timed for %v. In the other
tables, entrants take turns of about %v, in %d rounds, beside 32 MiB of live heap.`, processes, warmUp, timed, effort.Loop, effort.Rounds)

func main() {
	if len(os.Args) == 4 && os.Args[1] == serveCommand {
		scoreboard.Must(json.NewEncoder(os.Stdout).Encode(serve(os.Args[2], os.Args[3])))
		return
	}
	part := scoreboard.Part{Name: "poolio", Method: method}
	for _, l := range loads {
		part.Sections = append(part.Sections, scoreboard.Section{Name: l.name, Run: l.compare})
	}
	for _, c := range contests() {
		part.Sections = append(part.Sections, scoreboard.Section{Name: c.name, Run: c.compare})
	}
	part.Main()
}
