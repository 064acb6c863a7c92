package remedy

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/lab/unit"
)

// A Setting is of the collector. A field that is 0 stays as the user has it.
type Setting struct {
	GOGC     int
	LimitMiB int64
}

// Env returns the variables to set.
func (s Setting) Env() (env []string) {
	if s.GOGC != 0 {
		env = append(env, fmt.Sprint("GOGC=", s.GOGC))
	}
	if s.LimitMiB != 0 {
		env = append(env, fmt.Sprintf("GOMEMLIMIT=%dMiB", s.LimitMiB))
	}
	return env
}

// Room is the memory that a program may use, and what the user has set. A size of 0 is not known.
type Room struct {
	Asked, Container, Machine int64
	GOGC                      string
}

// RoomHere returns the Room of a program that this process starts.
func RoomHere(asked int64) Room {
	container, _ := memlimit.FromCgroup() // 0 if there is no limit
	machine, _ := memlimit.FromSystem()
	if container >= machine {
		container = 0
	}
	return Room{asked, int64(container), int64(machine), os.Getenv("GOGC")}
}

// Limit returns the most RSS that a remedy may have, or 0 if nobody has said.
func (r Room) Limit() int64 {
	return min(cmp.Or(r.Asked, r.Container), cmp.Or(r.Container, r.Asked))
}

// usersGOGC reads the variable as the runtime does.
func (r Room) usersGOGC() int {
	if n, err := strconv.Atoi(r.GOGC); err == nil {
		return n
	} else if r.GOGC == "off" {
		return -1
	}
	return 100
}

const (
	// GOMEMLIMIT is a soft limit, so Go's guide to the collector leaves up to a tenth above it. The
	// heap aims as far below, so that the limit steps in only when the live heap grows.
	headroom = 0.9

	leastGOGC = 25 // below it, the collector hardly rests
)

// Settings returns those that are worth a trial, the smallest first, and what the user should know of
// the choice. p is a run of the program as it is.
func Settings(p *probe.Process, cpu allocs.CPU, room Room) (all []Setting, note string) {
	const fewCollections, littleShare, shortRun = 3, 0.03, 100 * time.Millisecond
	limit := room.Limit()
	switch fits := limit == 0 || p.PeakRSS <= limit; {
	case p.GOGC < 0:
		return nil, "No GOGC was tried, because the program runs with GOGC off."
	case p.GOGC != room.usersGOGC():
		return nil, fmt.Sprintf("No GOGC was tried, because the program sets its own, of %d.", p.GOGC)
	case fits && time.Duration(p.CPU) < shortRun:
		return nil, "No GOGC was tried, because the run is too short."
	case fits && (p.Collections < fewCollections || cpu.IsKnown() && cpu.Share(cpu.Collector) < littleShare):
		return nil, "No GOGC was tried, because the collector costs almost nothing."
	}

	// The heap grows by GOGC hundredths of the live heap, and to as many hundredths of 4 MiB at least.
	const leastHeap = 4 << 20
	live := float64(p.PeakLive)
	heapAt := func(gogc int) float64 { return max(live*(1+float64(gogc)/100), leastHeap*float64(gogc)/100) }
	besides := max(float64(p.PeakRSS)-heapAt(p.GOGC), 0) // the program's code, stacks and C memory
	soft := headroom*float64(cmp.Or(limit, room.Machine/2, math.MaxInt64)) - besides
	goal := headroom * min(soft, float64(p.MemoryLimit))
	most := int(min(100*(goal/max(live, 1)-1), 100*goal/leastHeap, math.MaxInt32))
	if most < leastGOGC || limit == 0 && most <= p.GOGC {
		return nil, fmt.Sprintf("No GOGC was tried, because a live heap of %s leaves no room for one.", unit.Size(live))
	}

	var base Setting
	switch {
	case limit != 0 && soft < float64(p.MemoryLimit):
		base.LimitMiB = int64(soft) >> 20
		if room.Asked != limit {
			note = "GOMEMLIMIT is for this container, which has " + unit.Size(limit) + "."
		}
	case p.MemoryLimit != math.MaxInt64:
		note = "Your memory limit of " + unit.Size(p.MemoryLimit) + " held in every run. Keep it."
	}
	from := max(p.GOGC, leastGOGC)
	values := []int{2 * from, 4 * from, 8 * from}
	fitting := slices.DeleteFunc(slices.Clone(values), func(gogc int) bool { return gogc >= most })
	if room.Asked != 0 || len(fitting) < len(values) {
		fitting = append(fitting[:min(len(fitting), len(values)-1)], roundDown(most))
	}
	for _, gogc := range slices.Compact(fitting) {
		all = append(all, Setting{gogc, base.LimitMiB})
	}
	return all, note
}

// roundDown keeps two digits.
func roundDown(n int) int {
	if n < 100 {
		return n
	}
	return 10 * roundDown(n/10)
}
