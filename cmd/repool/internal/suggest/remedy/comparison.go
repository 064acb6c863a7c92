package remedy

import (
	"cmp"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
)

const (
	scoutingRuns = 2 // of each setting, before one is chosen
	fewestRuns   = 3 // of a remedy that may be recommended
	mostRuns     = 18

	// A remedy must save this part of the CPU time beyond one that asks less of the user.
	worthwhile = 0.05
)

// A Comparison is of some remedies with the program as it is. It goes in rounds. Each has one
// run of the program as it is, and one of each remedy whose answer is not yet clear.
type Comparison struct {
	AsIs     []probe.Usage
	Remedies []*Remedy // changes, then settings by their size, and last the best of each together
	Note     string    // on the settings

	limit    int64 // of RSS, or 0
	runsLeft int
	chosen   *Remedy // the setting that goes on after the scouting, or nil
}

// Compare begins a comparison. The limit is that of [Room.Limit].
func Compare(changes []Change, settings []Setting, limit int64) *Comparison {
	c := &Comparison{limit: limit, runsLeft: max(mostRuns, 2*trial.Rounds*len(changes))}
	for _, change := range changes {
		c.Remedies = append(c.Remedies, &Remedy{Change: change})
	}
	if len(changes) > 0 && len(settings) > 2 { // there are not runs enough for all
		settings = settings[len(settings)-2:]
	}
	for _, setting := range settings {
		c.Remedies = append(c.Remedies, &Remedy{Setting: setting})
	}
	return c
}

// Of returns the remedy that is only this change, or nil.
func (c *Comparison) Of(change Change) *Remedy {
	if at := slices.IndexFunc(c.Remedies, func(r *Remedy) bool { return r.Change == change && r.IsChange() }); at >= 0 {
		return c.Remedies[at]
	}
	return nil
}

// Next returns the remedies of the next round, or none at the end. The caller adds its runs.
func (c *Comparison) Next() []*Remedy {
	if len(c.AsIs) == scoutingRuns {
		c.settle()
	}
	next := slices.DeleteFunc(slices.Clone(c.Remedies), func(r *Remedy) bool {
		return r.Fault != "" || r.isClear() || len(r.After) >= trial.Rounds || len(c.AsIs) >= scoutingRuns && r.isSetting() && r != c.chosen
	})
	slices.SortStableFunc(next, func(a, b *Remedy) int { return len(a.After) - len(b.After) })
	next = next[:max(min(len(next), c.runsLeft-1), 0)]
	if len(next) > 0 {
		c.runsLeft -= 1 + len(next)
	}
	return next
}

// settle chooses the best setting, if any seems worthwhile, and adds it to the best change.
func (c *Comparison) settle() {
	c.chosen = c.best(func(r *Remedy) bool { return r.isSetting() && (r.CPURatio() < 1-worthwhile || !c.Fits(c.AsIs)) })
	change := c.best(func(r *Remedy) bool { return r.IsChange() && r.Gains() })
	switch {
	case c.chosen == nil:
	case change != nil:
		c.Remedies = append(c.Remedies, &Remedy{Change: change.Change, Setting: c.chosen.Setting})
	case c.Remedies[0].isSetting():
		// The best of three is often the luckiest, by about 8% on a shared machine. With no change
		// to measure, there are runs enough to start it afresh.
		c.chosen.Before, c.chosen.After = nil, nil
	}
}

// best returns the remedy with the least CPU time among those that fit and are eligible, or nil. It
// keeps to an earlier one, which asks less of the user, unless the later one is worthwhile.
func (c *Comparison) best(isEligible func(*Remedy) bool) (best *Remedy) {
	for _, r := range c.Remedies {
		if r.Fault == "" && r.After != nil && c.Fits(r.After) && isEligible(r) && (best == nil || r.CPURatio() < (1-worthwhile)*best.CPURatio()) {
			best = r
		}
	}
	return best
}

// Fits reports whether no run went above the limit.
func (c *Comparison) Fits(runs []probe.Usage) bool {
	return c.limit == 0 || slices.MaxFunc(runs, func(a, b probe.Usage) int { return cmp.Compare(a.PeakRSS, b.PeakRSS) }).PeakRSS <= c.limit
}

// Recommended returns the remedy to use, or nil to leave the program as it is. A change counts
// only if isKept accepts it.
func (c *Comparison) Recommended(isKept func(Change) bool) *Remedy {
	return c.best(func(r *Remedy) bool {
		switch {
		case r.Change != "" && !isKept(r.Change):
			return false
		case r.IsChange() || !c.Fits(c.AsIs):
			return true
		}
		return len(r.After) >= fewestRuns && r.lowers(CPU) && r.CPURatio() < 1-worthwhile
	})
}

// Promising returns the setting that seems worthwhile, whether or not its runs make that sure, or nil.
func (c *Comparison) Promising() *Remedy {
	return c.best(func(r *Remedy) bool { return r == c.chosen && r.CPURatio() < 1-worthwhile })
}
