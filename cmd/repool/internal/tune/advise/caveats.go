package advise

import (
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/tune/input"
	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/lab/unit"
)

// caveatsOn returns what a profile shows of a pool that the replay does not.
func caveatsOn(p input.Pool) (all []string) {
	if p.Puts < p.Gets/2 {
		all = append(all, fmt.Sprintf("The replay puts every value back, but the profile saw only %s Puts for %s Gets. Fix that first.",
			unit.Number(p.Puts), unit.Number(p.Gets)))
	}
	if oversized := p.OversizedShare(); oversized >= 0.25 {
		all = append(all, fmt.Sprintf("The sizes are capacities, and %s of Puts had used under an eighth of theirs. So the figures are too high. Profile again after the change, or tune on the lengths.",
			unit.Share(oversized)))
	}
	if p.Foreign {
		all = append(all, "This pool is declared or first used in a dependency or the standard library, so it may not be yours to change.")
	}
	return all
}

// thrashes reports whether the given memory is less than what stays live.
// A pool of a profile has only a share of the memory, so it cannot tell.
func (a *Advice) thrashes() bool {
	return a.Source == Given && a.Change == nil && a.Memory > 0 && a.live() > float64(a.Memory)
}

// fewRequests is how many it takes for P99 to differ from the maximum.
const fewRequests = 100

func (a *Advice) addCaveats(script *replay.Script) {
	add := func(format string, args ...any) { a.Caveats = append(a.Caveats, fmt.Sprintf(format, args...)) }
	if a.overfull() {
		add("The load does not fit in %s: the values in use take up to %s, and the collector needs 50%% more. No pool changes that. Limit how many requests run at once, or stream the large ones.",
			unit.Size(a.Memory), unit.Size(a.peakInUse()))
	} else if a.thrashes() {
		add("The load does not fit in %s: about %s stays live, with the runtime and a net/http connection for each request in progress. Allow more memory, or limit how many requests run at once.",
			unit.Size(a.Memory), unit.Size(a.live()))
	} else if f := a.Forecast; f != nil && a.Memory > 0 && a.Change == nil && f.High > float64(a.Memory) {
		add("The load may not fit in %s: with its garbage, it adds up to %s in a burst. Allow more memory, or limit how many requests run at once.",
			unit.Size(a.Memory), unit.Size(f.High))
	}
	if a.Change == nil || !a.Change.DropLarge {
		a.Caveats = append(a.Caveats, a.alternatives(script)...)
	}
	if a.Workload.Count < fewRequests {
		add("There are fewer than %d sizes, so rare large ones may be missing.", fewRequests)
	}
}
