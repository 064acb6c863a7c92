// Memory measures what repool and other pools hold and allocate. It is a program
// of its own because syncx, which speed links, takes over sync.Pool's hook.
package main

import "github.com/repool-go/repool/bench/internal/board"

func main() {
	board.Main([]board.Section{
		{Name: "Burst: 32 requests of 4 MiB, then steady 1 KiB ones", Run: burst},
		{Name: "Waves of 16 requests of 200 KiB, two collections apart", Run: waves},
		{Name: "Mix: 99% 1 KiB and 1% 1 MiB, 64 at once", Run: mix},
		{Name: "Waste: capacity over request, 128 B to 4 MiB", Run: waste},
		{Name: "Pressure: 200 MiB idle, and live data grows to 400 of a 512 MiB limit", Run: pressure},
	})
}
