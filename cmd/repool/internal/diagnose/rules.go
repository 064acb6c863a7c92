package diagnose

import (
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/lab/unit"
)

const (
	// fewestEvents is how often a thing must happen to be called a habit.
	fewestEvents = 8

	// Open connections alone account for some values that do not come back.
	fewestUnreturned = 32

	// A value so small is allocated about as fast as it is pooled.
	tinyValue = 32

	// A saving under this is less than a quarter of the smallest heap.
	leastSaving = 1 << 20

	// A value is outsize at fmt's limit for its own buffers, and this many times the median.
	largeValue   = 64 << 10
	outsizeRatio = 32

	sliceHeaderBytes = 24

	// overflowName is the probe's one row for the pools beyond its limit.
	overflowName = "(other pools)"
)

// problems are in order of precedence.
var problems = []func(Diagnosis) (Finding, bool){keepsAlive, neverPutBack, neverTaken, pins, emptied, putAllocates}

func keepsAlive(d Diagnosis) (Finding, bool) {
	k := d.KeptAlive
	field := "them"
	if k.Field != "" {
		field = "the field " + k.Field
	}
	f := Finding{
		Verdict:  KeepsAlive,
		Evidence: fmt.Sprintf("At exit, idle values kept %s alive through %s. Nothing else used it.", unit.Size(k.Bytes), field),
		Cure:     "Before Put, set to nil what the last user left there.",
		Stake:    float64(k.Bytes),
	}
	if k.PastLength {
		f.Cure = "Cutting a slice to length 0 leaves its elements in the array. Call clear on it first."
	}
	return f, k.Bytes > 0
}

func neverPutBack(d Diagnosis) (Finding, bool) {
	kept := d.Gets - d.Puts
	return Finding{
		Verdict:  NeverPutBack,
		Evidence: fmt.Sprintf("%s of %s Gets had no Put: those values were dropped, or still in use at the end.", unit.Number(kept), unit.Number(d.Gets)),
		Cure:     "Put each value back on every path, with defer. If the values must outlive their user, remove the pool.",
		Stake:    float64(kept) * d.ValueBytes(),
	}, float64(kept) >= fewestUnreturned*d.processes() && kept > d.Puts || d.Own && d.Puts == 0 && d.Gets > 0
}

func neverTaken(d Diagnosis) (Finding, bool) {
	return Finding{
		Verdict:  NeverTaken,
		Evidence: fmt.Sprintf("It had %s and no Get.", unit.Plural(d.Puts, "Put")),
		Cure:     "Call Get, and not New, where its values are made. If nothing needs them, remove the pool.",
		Stake:    float64(d.Puts) * d.ValueBytes(),
	}, d.Own && d.Gets == 0 && d.Puts >= fewestEvents
}

func pins(d Diagnosis) (Finding, bool) {
	median, largest := d.Sizes.Quantile(0.5), d.Sizes.Quantile(1)
	f := Finding{
		Verdict: Pins,
		Cure:    "Drop values above a capacity instead of putting them back, or use repool.Buffers or repool.Slices, which keep sizes apart.",
		Stake:   max(d.Held, float64(largest)),
	}
	if d.Kind == "repool.Slices" || d.Kind == "repool.Buffers" { // they are the cure
		return f, false
	}
	if d.Name == overflowName { // its sizes are those of unrelated pools
		return f, false
	}
	if d.OversizedPuts >= fewestEvents && d.OversizedShare() >= 0.25 {
		f.Evidence = fmt.Sprintf("Values grew to %s, and %s of Puts had used under an eighth of theirs.",
			unit.Size(largest), unit.Share(d.OversizedShare()))
		return f, true
	}
	f.Evidence = fmt.Sprintf("Half the values are %s or less, but values of %s are kept too.", unit.Size(median), unit.Size(largest))
	return f, largest > largeValue && largest >= outsizeRatio*median
}

func emptied(d Diagnosis) (Finding, bool) {
	// Misses that only filled the pool were not the collector's doing.
	remade := min(float64(d.Lost), float64(d.Misses)-d.processes()*float64(d.PeakInUse))
	f := Finding{
		Verdict: Emptied,
		Evidence: fmt.Sprintf("%s idle values were dropped, and %s of Gets missed.",
			unit.Number(d.Lost), unit.Share(share(d.Misses, d.Gets))),
		Cure:  "A sync.Pool drops what lies idle through two collections. Use repool.Pool, which keeps values by time, or collect less often.",
		Stake: remade * d.ValueBytes(),
	}
	switch {
	case d.NamedByPlace() && d.Pools >= fewestEvents && 2*d.Pools >= d.Misses:
		f.Cure = fmt.Sprintf("These are %s pools, each of which starts empty and dies with its values. Share one.", unit.Number(d.Pools))
	case d.Kind != record.SyncPool:
		f.Verdict = LetGo
		f.Cure = "The pool turned them away, or they aged. Look at its Keep, MaxIdle, Budget and IdleTimeout."
	}
	// A third: under the race detector, a sync.Pool drops a quarter by design.
	return f, remade >= fewestEvents && 3*remade >= float64(d.Gets) && !d.HeldBack
}

func putAllocates(d Diagnosis) (Finding, bool) {
	return Finding{
		Verdict:  PutAllocates,
		Evidence: fmt.Sprintf("A %s is not a pointer: %s of %s Puts copied it to the heap.", d.Type, unit.Number(d.BoxedPuts), unit.Number(d.Puts)),
		Cure:     "Pool a pointer, and Put the same pointer back; or use repool.Pool or repool.Slices, which need no interface.",
		Stake:    float64(d.BoxedPuts) * sliceHeaderBytes,
	}, d.BoxedPuts >= fewestEvents && 2*d.BoxedPuts > d.Puts
}

// worth is the finding for a pool with no problem.
func worth(d Diagnosis) Finding {
	f := Finding{
		Verdict: TooSmall,
		Evidence: fmt.Sprintf("%s of %s Gets hit, on values of about %s, which saved %s.",
			unit.Share(d.HitRate()), unit.Number(d.Gets), unit.Size(d.ValueBytes()), d.SavedText()),
		Stake: d.Saved,
	}
	switch {
	case d.Saved < leastSaving:
		f.Cure = "If this run is typical, plain allocation would do."
	case d.ValueBytes() <= tinyValue:
		f.Cure = "Values this small cost about as much to pool as to allocate. Try without."
	default:
		f.Verdict, f.Cure = Pays, "Keep it."
	}
	return f
}

// SavedText returns Saved, and says so if that is only a bound.
func (d Diagnosis) SavedText() string {
	if d.AtMost && d.Saved > 0 {
		return "up to " + unit.Size(d.Saved)
	}
	return unit.Size(d.Saved)
}
