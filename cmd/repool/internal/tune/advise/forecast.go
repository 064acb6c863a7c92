package advise

import (
	"math"

	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
)

// A Forecast is what a load adds to the peak resident memory of an idle program
// that takes the advice, in the long run and with GOGC=100.
type Forecast struct {
	Steady      float64 // if requests come at an even pace
	Low, High   float64 // from a little under that, to bursts of random arrivals
	MemoryLimit int64   // for GOMEMLIMIT: High, and the idle runtime
}

// These were fitted to loads of api.txt, pages.txt, chunks.txt and images.txt in docs/workloads.
const (
	// perRequest is what is live for a request in progress besides its value:
	// net/http's connection, its buffers and the stacks of its goroutines.
	perRequest = 24 << 10

	// busyRuntime is what any traffic adds: threads, the collector's own
	// structures, and pages of the program that were not yet touched.
	busyRuntime = 3 << 20

	// idleRuntime is what the runtime takes before any load. A limit counts it too.
	idleRuntime = 8 << 20

	// misfit is how far those loads lay from the steady forecast.
	misfit = 0.1
)

// resident returns the memory of a heap that grows to goal.
func resident(goal float64) float64 { return busyRuntime + max(goal, minHeap) }

// live returns the memory that no collection frees, on average.
func (a *Advice) live() float64 { return idleRuntime + a.Choice.Held + perRequest*a.Load.InUse() }

// forecast follows the collector, which lets the heap grow to twice what it last
// found live. Idle values are live, and garbage from anywhere fills the rest in
// time, so a pool's bytes count twice however little it allocates.
func (a *Advice) forecast(mostRequests int) {
	pace := a.Load
	pace.Even = true
	even := replay.NewScript(a.Workload.Sample, pace, mostRequests).Run(a.Choice.Candidate)

	// Few collections come at the very peak: the highest is taken to find what
	// lies halfway between that and the mean.
	f := &Forecast{Steady: resident(2 * ((even.Held+even.Peak)/2 + perRequest*a.Load.InUse()))}
	f.Low = (1 - misfit) * f.Steady
	f.High = max((1+misfit)*f.Steady, resident(2*(a.Choice.Peak+perRequest*a.Load.PeakInUse())))

	const mebibyte = 1 << 20
	f.MemoryLimit = int64(math.Ceil((f.High+idleRuntime)/mebibyte)) * mebibyte
	a.Forecast = f
}
