package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/tune/input"
	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/lab/unit"
)

const (
	// A change matters if it saves this share of the memory that is held, or of the
	// bytes that would be allocated with no pool.
	leastHeldGain, leastAllocatedGain = 0.25, 0.05

	// Less memory than this is not worth a change, or a limit.
	leastMemory = 1 << 20
)

// A Change says whether to replace a pool of a profile.
type Change struct {
	Pool    input.Pool
	Current Option // the pool that is there, under the same load
	Matters bool
	Why     string
	Stake   float64 // bytes: held, or allocated in a second

	DropLarge bool // the gain comes from not keeping large values
}

// bufferKinds are the types that Buffers, Slices or poolio.Buffer can take the place
// of, each with the pool that is most like it.
var bufferKinds = map[string]replay.Kind{"*bytes.Buffer": replay.Buffers, "[]uint8": replay.Slices, "*[]uint8": replay.Slices}

// onPool gives a pool its own load, unless one was given.
func onPool(p input.Pool, c Conditions, mostRequests int) *Advice {
	a := &Advice{Name: p.Name, Workload: p.Workload, Conditions: c, opaque: p.Mixed || bufferKinds[p.Type] == ""}
	a.Change, a.Caveats = &Change{Pool: p}, caveatsOn(p)
	switch inUse := float64(min(p.PeakReturned(), MaxInUse)); {
	case c.Load.Rate > 0:
	case p.Rate > 0:
		a.Load, a.Source = replay.Peaking(min(max(p.Rate, MinRate), MaxRate), inUse), Profiled
	default:
		a.Load, a.Source = replay.Peaking(assumedLoad.Rate, inUse), Assumed
	}
	a.workOut(mostRequests)
	return a
}

// onPools first advises with no limit on memory. If the pools do not then fit, each
// gets what its values in use need. Of the rest, the small pools keep what they hold
// idle, and the large ones get equal shares.
func onPools(pools []input.Pool, c Conditions, mostRequests int) (all []*Advice) {
	left := liveShare * float64(c.Memory)
	for _, p := range pools {
		a := onPool(p, Conditions{Load: c.Load}, mostRequests)
		all, left = append(all, a), left-a.peakInUse()
	}
	if left <= 0 { // no memory was given, or no limit would help
		return all
	}
	idle := func(a *Advice) float64 { return a.Advised().Peak - a.peakInUse() }
	for i, a := range slices.SortedStableFunc(slices.Values(all), func(a, b *Advice) int { return cmp.Compare(idle(a), idle(b)) }) {
		if share := max(left/float64(len(all)-i), leastMemory); idle(a) > share {
			*a = *onPool(a.Change.Pool, Conditions{Load: c.Load, Memory: int64((a.peakInUse() + share) / liveShare)}, mostRequests)
		}
		left -= idle(a)
	}
	return all
}

func (a *Advice) peakInUse() float64 { return a.Options[0].Peak }

// Advised returns the choice or, if no change matters, the pool that is there.
func (a *Advice) Advised() Option {
	if a.Change != nil && !a.Change.Matters {
		return a.Change.Current
	}
	return a.Choice
}

// Fit says whether the pools of a profile, with the advice taken, fit in the memory.
func Fit(pools []*Advice, memory int64) string {
	var peak, inUse float64
	for _, a := range pools {
		peak, inUse = peak+a.Advised().Peak, inUse+a.peakInUse()
	}
	text := fmt.Sprintf("With this advice the pools hold up to %s in all, if they all peak at once.", unit.Size(peak))
	switch {
	case memory == 0:
		return text
	case peak <= liveShare*float64(memory):
		return text + fmt.Sprintf(" That fits in %s, with room for the collector.", unit.Size(memory))
	case inUse > liveShare*float64(memory):
		return text + fmt.Sprintf(" That does not fit in %s with room for the collector. No limit on a pool helps: the values in use alone take up to %s.", unit.Size(memory), unit.Size(inUse))
	}
	return text + fmt.Sprintf(" That does not fit in %s with room for the collector.", unit.Size(memory))
}

// compareWithCurrent fills in the Change. A profile has the sizes that values had in
// the current pool, so the replay of that pool takes them as they are.
func (a *Advice) compareWithCurrent(script *replay.Script) {
	c := a.Change
	kinds := map[string]replay.Kind{"repool.Pool": replay.Pool, "repool.Buffers": replay.Buffers, "repool.Slices": replay.Slices}
	kind := cmp.Or(kinds[c.Pool.Kind], replay.SyncPool)
	c.Current.Result = script.Run(replay.Candidate{Kind: kind, Opaque: kind != replay.Slices})

	now, best := c.Current, a.Choice
	lessHeld, lessAllocated := now.Held-best.Held, (now.Allocated-best.Allocated)*a.Load.Rate
	comparison := fmt.Sprintf("In the replay, the %s that is there holds %s on average, and allocates %s a request.", kind, unit.Size(now.Held), unit.Size(now.Allocated))
	pins, emptied := c.Pool.Finding(diagnose.Pins), c.Pool.Finding(diagnose.Emptied)
	remade := emptied.Stake / float64(max(c.Pool.Gets, 1)) * a.Load.Rate // bytes a second
	c.Matters, c.Why = true, comparison
	switch {
	case pins.Stake > 0 && c.Pool.IdleBytes() >= leastMemory: // the replay cannot show this: a profile has no lengths
		a.chooseToDropLarge(cmp.Or(bufferKinds[c.Pool.Type], replay.Pool))
		c.Stake, c.Why = c.Pool.IdleBytes(), "The pool that is there keeps values that are larger than most uses need. "+pins.Evidence
	case now.Peak > a.liveRoom() && best.Peak < now.Peak-leastMemory:
		c.Stake, c.Why = now.Peak-best.Peak, comparison+fmt.Sprintf(" Its peak of %s leaves the collector too little of its share of the memory.", unit.Size(now.Peak))
	case lessHeld >= max(leastMemory, leastHeldGain*now.Held) && lessAllocated > -leastSaving:
		c.Stake = lessHeld
	case lessAllocated >= max(leastSaving, leastAllocatedGain*a.Options[0].Allocated*a.Load.Rate) && -lessHeld < max(leastMemory, now.Held):
		c.Stake = lessAllocated
	case remade >= leastSaving && best.Kind != replay.NoPool && best.Kind != replay.SyncPool:
		c.Stake, c.Why = remade, "In the profile, "+emptied.Evidence+" "+emptied.Cure
	default:
		c.Matters, c.Why = false, comparison+fmt.Sprintf(" No candidate is clearly better. The best of them is %s.", Name(best.Candidate))
	}
}

func (a *Advice) chooseToDropLarge(kind replay.Kind) {
	if a.opaque {
		kind = replay.Pool
	}
	a.Change.DropLarge = true
	_, a.Choice = a.Curve(kind)
	if limited, found := a.bestOfKinds(kind); found && a.Memory > 0 {
		a.Choice = limited
	}
	a.Reason = map[replay.Kind]string{
		replay.Pool:    "A repool.Pool with a Keep refuses the large values.",
		replay.Buffers: "It drops a large buffer when requests no longer fill it.",
		replay.Slices:  "It keeps each size apart, so a small request never gets a large slice.",
	}[kind] + " A profile does not have the lengths that were used, so tune cannot say how much that saves."
}
