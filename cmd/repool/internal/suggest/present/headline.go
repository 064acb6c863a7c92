package present

import (
	"fmt"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/lab/unit"
)

// Headline says what memory costs and what can be won, and then how much of the allocation can be removed.
func (r *Result) Headline() string { return r.costSentence() + " " + r.allocationSentence() }

// percent writes a share no more exactly than it is known.
func percent(share float64) string { return fmt.Sprintf("%.0f%%", min(100*share, 99)) }

func (r *Result) costSentence() string {
	const unknown = "What the collector and the allocator cost in CPU time is not known"
	switch {
	case r.CPU.Total == 0 && r.Command == "":
		return unknown + ": give a CPU profile with --cpu."
	case !r.CPU.IsKnown():
		return unknown + ", because the profile is too short."
	}
	cost := "The collector and the allocator take " + percent(r.CPU.Memory()) + " of the CPU time"
	if best := r.recommended(); best != nil && !best.Effect(remedy.CPU).Noise && best.CPURatio() < 1 {
		return fmt.Sprintf("%s, and with %s the run took %s less.", cost, best.Name(), percent(1-best.CPURatio()))
	}
	// With four times the room the collector runs a quarter as often. That is the most, since sweeping stays.
	const least, byGOGC = 0.02, 0.75
	var wins []string
	if gain := r.Gain() * r.CPU.Memory(); gain >= least {
		wins = append(wins, "about "+percent(gain)+" by the cures below")
	}
	if gain := byGOGC * r.CPU.Share(r.CPU.Collector); gain >= least && r.Comparison == nil {
		wins = append(wins, "up to "+percent(gain)+" by four times the GOGC, for more memory")
	}
	if wins == nil {
		return cost + ", and no way was found to win much of it."
	}
	return cost + ", and you can win " + strings.Join(wins, ", or ") + "."
}

// littleShare is the least of the allocation that is worth a change to a program.
const littleShare = 0.1

// cures are the answers that remove allocation, and the words for how.
var cures = []struct {
	answer advise.Answer
	how    string
}{{advise.Patch, "by a patch"}, {advise.ByHand, "by hand"}, {advise.NotAPool, "without a pool"}, {advise.InDependency, "in a dependency"}}

func (r *Result) share(bytes int64) float64 { return float64(bytes) / float64(max(r.Total, 1)) }

func (r *Result) removable() (bytes int64) {
	for _, c := range cures {
		bytes += r.Removable(c.answer)
	}
	return bytes
}

func (r *Result) allocationSentence() string {
	var ways []string
	var missing, uncured int64
	for _, c := range cures {
		if bytes := r.Removable(c.answer); r.share(bytes) >= 0.005 {
			ways = append(ways, percent(r.share(bytes))+" "+c.how)
		}
	}
	for _, s := range r.Sites {
		if s.Answer == advise.NotFound {
			missing += s.Bytes
		}
		if s.Answer == advise.NotAPool || s.Answer == advise.InDependency {
			uncured += s.Bytes - s.Removable
		}
	}
	total, all := unit.Size(r.Total), percent(r.share(r.removable()))
	var but string
	if r.share(missing) >= littleShare {
		but = fmt.Sprintf(", but %s is at sites that this source does not have", percent(r.share(missing)))
	}
	switch {
	case r.Total == 0:
		return "There is nothing to gain: the profile has no allocation."
	case r.share(r.removable()) < littleShare && r.share(uncured) >= 0.5 && but == "":
		return fmt.Sprintf("No pool would help much: %s of the %s allocated is in small values, results or other modules. Only another design would save that.", percent(r.share(uncured)), total)
	case len(ways) == 0 && but != "":
		return fmt.Sprintf("No way was found to remove any of the %s allocated%s.", total, but)
	case len(ways) == 0:
		return fmt.Sprintf("Pools have little to gain: no way was found to remove any of the %s allocated.", total)
	case r.share(r.removable()) < littleShare && but == "":
		return fmt.Sprintf("Pools have little to gain: only about %s of the %s allocated can be removed (%s).", all, total, strings.Join(ways, ", "))
	case len(ways) == 1:
		_, how, _ := strings.Cut(ways[0], " ")
		return fmt.Sprintf("About %s of the %s allocated can be removed %s%s.", all, total, how, but)
	}
	return fmt.Sprintf("About %s of the %s allocated can be removed: %s%s.", all, total, strings.Join(ways, ", "), but)
}
