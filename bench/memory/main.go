// Memory measures what repool and other pools hold and allocate.
package main

import (
	"github.com/repool-go/repool/bench/internal/board"
	"github.com/repool-go/repool/bench/internal/traffic"
)

const method = `"Held" is the live heap that a pool accounts for. Each figure is from one run, but for the pressure
table, which has medians of three. syncx takes over the runtime's hook for sync.Pool, so it has a process
of its own. The first two tables have three patterns of requests:

` + traffic.Method

func main() {
	board.Part{Name: "Memory", Method: method, Sections: []board.Section{
		{Name: "Buffers that grow as they are written", Run: buffers},
		{Name: "Slices of a known size", Run: slices},
		{Name: "Waste: capacity over request, 128 B to 4 MiB", Run: waste},
		{Name: "Pressure: 200 MiB idle, and live data grows to 400 of a 512 MiB limit", Run: pressure},
	}}.Main()
}
