// Memory measures what repool and other pools hold and allocate.
package main

import (
	"os"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/bench/internal/traffic"
)

const method = `Figures are of live heap, unless they say RSS. The first two tables have three patterns of requests:

` + traffic.Method + `

Values made are medians of three runs. "Busy before" has each processor first hold sixteen values at a time on its own.
With more processors than cores, those counts vary twofold.`

func main() {
	if mode := os.Getenv(burstVariable); mode != "" {
		burst(mode)
		return
	}
	scoreboard.Part{Name: "Memory", Method: method, Sections: []scoreboard.Section{
		{Name: "Buffers that grow as they are written", Run: buffers},
		{Name: "Slices of a known size", Run: slices},
		{Name: "Values made when they pass between processors", Run: made},
		{Name: "RSS after a burst of 512 MiB, in a program that then falls quiet", Run: resident},
		{Name: "Waste: capacity over request, 128 B to 4 MiB", Run: waste},
		{Name: "Pressure: 200 MiB idle, and live data grows to 400 of a 512 MiB limit", Run: pressure},
	}}.Main()
}
