package advise

import (
	"fmt"
	"strconv"

	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/lab/unit"
)

// Name returns a candidate's kind and settings, in a few words.
func Name(c replay.Candidate) string {
	name := string(c.Kind)
	if c.FirstCap > 0 {
		name += ", first " + unit.Size(c.FirstCap)
	}
	switch {
	case c.MaxCap > 0 && c.Kind == replay.SyncPool:
		name += ", cap " + unit.Size(c.MaxCap)
	case c.MaxCap > 0:
		name += ", MaxCap " + unit.Size(c.MaxCap)
	case c.Budget > 0:
		name += ", Budget " + unit.Size(c.Budget)
	case c.MaxIdle > 0:
		name += ", MaxIdle " + strconv.FormatInt(c.MaxIdle, 10)
	}
	return name
}

func (a *Advice) tooTiny() string {
	return fmt.Sprintf("Values are %s on average. Below %s, allocating a value is about as fast as pooling it.",
		unit.Size(a.Workload.MeanValue()), unit.Size(tinyValue))
}

func onlyTiny(best Option) string {
	return fmt.Sprintf("The best pool (%s) reuses only values of %s on average. Allocating those is about as fast as pooling them, and the large ones are too rare to keep.",
		Name(best.Candidate), unit.Size(best.ReusedSize))
}

func (a *Advice) tooRare(best Option) string {
	return fmt.Sprintf("At %s requests a second, reuse is too rare: a value is dropped after %v idle seconds. The best pool (%s) serves only %s of requests without allocating.",
		Rate(a.Load.Rate), replay.IdleTimeout, Name(best.Candidate), unit.Share(best.Reuse))
}

func (a *Advice) noRoom(best Option) string {
	return fmt.Sprintf("Within %s, none of the pools has room to save half of the allocations. The values in use take up to %s. With its idle values, the best pool (%s) needs %s.",
		unit.Size(a.Memory), unit.Size(a.peakInUse()), Name(best.Candidate), unit.Size(best.Peak))
}

func (a *Advice) savesNothing(best Option) string {
	return fmt.Sprintf("The pools that fit save no bytes: %s allocates %s a request, against %s with no pool.",
		Name(best.Candidate), unit.Size(best.Allocated), unit.Size(a.Options[0].Allocated))
}

func (a *Advice) tooLittle(best Option) string {
	return fmt.Sprintf("At %s requests a second, the best pool (%s) saves only %s a second, which is less than one collection a minute.",
		Rate(a.Load.Rate), Name(best.Candidate), unit.Size(a.saving(best)))
}

func (a *Advice) pays() string {
	c, none := a.Choice, a.Options[0]
	reason := fmt.Sprintf("It serves %s of requests without allocating, and allocates %s a request, against %s with no pool. It holds %s on average and %s at most",
		unit.Share(c.Reuse), unit.Size(c.Allocated), unit.Size(none.Allocated), unit.Size(c.Held), unit.Size(c.Peak))
	if a.Memory > 0 && !a.overfull() && !a.thrashes() && a.Change == nil {
		reason += fmt.Sprintf(", which leaves the collector a third or more of %s", unit.Size(a.Memory))
	}
	reason += "."
	if plain := a.Options[1]; a.Change == nil && plain.Held > 1.5*c.Held {
		reason += fmt.Sprintf(" A plain sync.Pool holds %s on average.", unit.Size(plain.Held))
	}
	return reason
}

// Rate writes a number that may be far below 1.
func Rate(n float64) string {
	if n < 0.1 {
		return strconv.FormatFloat(n, 'g', 2, 64)
	}
	return unit.Number(n)
}
