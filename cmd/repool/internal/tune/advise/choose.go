package advise

import (
	"cmp"
	"math"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
)

const (
	// A value so small is allocated about as fast as it is pooled and reset.
	tinyValue = 128

	// The collector lets any heap grow this far, so what is held counts from here.
	minHeap = 4 << 20

	// A pool that saves fewer bytes a second spares less than a collection a minute.
	leastSaving = minHeap / 60

	// Each doubling of the memory held must save this share of the allocation.
	doublingPrice = 0.1

	// Options whose costs are this close are as good as each other.
	closeCost = 0.02

	// The knee is the lowest limit that loses at most this share of the hits, and of
	// the bytes. Hits alone would mislead: a few large requests have most of the bytes.
	kneeLoss = 0.02
)

func (a *Advice) choose() {
	for i, o := range a.Options {
		a.Options[i].Unbeaten = !a.beaten(o, a.Options)
	}
	none := a.Options[0]
	best, found := a.bestOf(a.fits)
	free, _ := a.bestOf(func(Option) bool { return true })

	a.Choice = none
	switch {
	case a.Workload.MeanValue() < tinyValue:
		a.Reason = a.tooTiny()
	case !a.reuses(free):
		a.Reason = a.tooRare(free)
	case !found || !a.reuses(best):
		a.Reason = a.noRoom(free)
	case best.Allocated >= none.Allocated:
		a.Reason = a.savesNothing(best)
	case best.ReusedSize < tinyValue:
		a.Reason = onlyTiny(best)
	case a.Source != Assumed && a.saving(best) < leastSaving:
		a.Reason = a.tooLittle(best)
	default:
		a.Choice = best
		a.Reason = a.pays()
	}
}

// bestOf returns the simplest of the allowed pools that cost about the least.
func (a *Advice) bestOf(allowed func(Option) bool) (best Option, found bool) {
	rivals := slices.DeleteFunc(slices.Clone(a.Options[1:]), func(o Option) bool { return !allowed(o) })
	options := slices.DeleteFunc(slices.Clone(rivals), func(o Option) bool { return a.beaten(o, rivals) })
	least := math.Inf(1)
	for _, o := range options {
		least = min(least, a.cost(o))
	}
	options = slices.DeleteFunc(options, func(o Option) bool { return a.cost(o) > least+closeCost })
	if len(options) == 0 {
		return Option{}, false
	}
	return slices.MinFunc(options, func(x, y Option) int { return cmp.Compare(upkeep(x), upkeep(y)) }), true
}

// cost weighs the allocation that is left, in bytes and in requests alike, against
// the memory held. That of having no pool is 1.
func (a *Advice) cost(o Option) float64 {
	doublings := math.Log2((o.Held + minHeap) / (a.Options[0].Held + minHeap))
	return (a.bytesLeft(o)+1-o.Reuse)/2 + doublingPrice*doublings
}

// upkeep ranks options by what must be revisited when the traffic changes. An
// uncapped sync.Pool has no setting, but keeps whatever the change brings.
func upkeep(o Option) int {
	switch {
	case o.Kind == replay.SyncPool && o.MaxCap == 0:
		return 3
	case o.Kind == replay.SyncPool:
		return 2
	case o.Limit() > 0 || o.MaxCap > 0:
		return 1
	}
	return 0
}

// beaten reports whether a rival is no worse than o on both counts, and better on
// one by more than chance.
func (a *Advice) beaten(o Option, rivals []Option) bool {
	return slices.ContainsFunc(rivals, func(r Option) bool {
		allocatesLess := a.bytesLeft(r) < a.bytesLeft(o)-0.01
		holdsLess := r.Held < 0.9*o.Held-(64<<10)
		return r.Allocated <= o.Allocated && r.Held <= o.Held && (allocatesLess || holdsLess)
	})
}

// bytesLeft returns what o allocates, as a share of what having no pool does.
func (a *Advice) bytesLeft(o Option) float64 { return o.Allocated / max(a.Options[0].Allocated, 1) }

// reuses reports whether o spares most of the requests, or most of the bytes.
func (a *Advice) reuses(o Option) bool { return o.Reuse >= 0.5 || a.bytesLeft(o) <= 0.5 }

// saving returns the bytes a second that o does not allocate.
func (a *Advice) saving(o Option) float64 {
	return max(a.Options[0].Allocated-o.Allocated, 0) * a.Load.Rate
}

func (a *Advice) findKnee() {
	kind := a.Choice.Kind
	if !slices.Contains(a.LimitedKinds(), kind) {
		kind = a.LimitedKinds()[0]
	}
	limited, unlimited := a.Curve(kind)
	i := slices.IndexFunc(limited, func(o Option) bool { return a.pastKnee(o.Result, unlimited.Result) })
	if i >= 0 && unlimited.HitRate > 0 {
		a.Knee = &limited[i]
	}
}

func (a *Advice) pastKnee(limited, unlimited replay.Result) bool {
	return limited.HitRate >= (1-kneeLoss)*unlimited.HitRate && limited.Allocated <= unlimited.Allocated+kneeLoss*a.Options[0].Allocated
}
