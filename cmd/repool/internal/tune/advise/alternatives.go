package advise

import (
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/lab/unit"
)

// alternatives returns the advice for code that cannot use the chosen kind of pool.
func (a *Advice) alternatives(script *replay.Script) []string {
	if kind := a.Choice.Kind; kind != replay.Slices && kind != replay.Blocks {
		return nil
	}
	made := unpooled{"make", a.Options[0].Allocated}
	grown := unpooled{"a new bytes.Buffer each time", script.Run(replay.Candidate{Kind: replay.SyncPool, MaxCap: 1}).Allocated} // keeps nothing
	if a.Choice.Kind == replay.Slices {
		return []string{"Slices needs the length before it is written. If you do not know it, " + a.bestAgainst(grown, replay.Blocks, replay.Buffers)}
	}
	return []string{
		"poolio.Buffer keeps the bytes in pieces. If you need them in one slice, and know the length first, " + a.bestAgainst(made, replay.Slices),
		"If you need one slice and do not know the length, or need a *bytes.Buffer, " + a.bestAgainst(grown, replay.Buffers),
	}
}

// An unpooled is how some code would do without a pool.
type unpooled struct {
	name      string
	allocated float64
}

// bestAgainst ends a sentence with the best pool of some kinds. It calls none the best that
// allocates more than having no pool.
func (a *Advice) bestAgainst(rival unpooled, kinds ...replay.Kind) string {
	o, found := a.bestOfKinds(kinds...)
	figures := fmt.Sprintf("holds %s on average, and allocates %s a request", unit.Size(o.Held), unit.Size(o.Allocated))
	without := fmt.Sprintf("%s allocates %s", rival.name, unit.Size(rival.allocated))
	switch {
	case !found || o.Allocated >= rival.allocated:
		return fmt.Sprintf("do not pool: %s a request, and none of the pools that fit does better.", without)
	case o.Allocated >= a.Options[0].Allocated:
		return fmt.Sprintf("%s helps little: it %s. That is more than make takes for a known length, though %s.", Name(o.Candidate), figures, without)
	}
	return fmt.Sprintf("the best is %s: it %s, where %s.", Name(o.Candidate), figures, without)
}

// bestOfKinds returns an option with a limit only if the memory calls for one.
func (a *Advice) bestOfKinds(kinds ...replay.Kind) (Option, bool) {
	return a.bestOf(func(o Option) bool {
		return slices.Contains(kinds, o.Kind) && a.fits(o) && (a.Memory > 0 || o.Limit() == 0)
	})
}
