// Package diagnose reads a profile: it gives each pool a verdict, and ranks them.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/record"
)

// A Verdict is what is to be said of a pool, in a few words.
type Verdict string

const (
	Pays         Verdict = "pays"
	TooSmall     Verdict = "too small to matter"
	Emptied      Verdict = "emptied by the collector"
	LetGo        Verdict = "lets values go too soon"
	Pins         Verdict = "pins large buffers"
	KeepsAlive   Verdict = "keeps other memory alive"
	NeverPutBack Verdict = "never put back"
	NeverTaken   Verdict = "never taken from"
	PutAllocates Verdict = "each Put allocates"
)

// IsProblem reports whether something should be done.
func (v Verdict) IsProblem() bool { return v != Pays && v != TooSmall }

// A Finding is a verdict with its grounds.
type Finding struct {
	Verdict        Verdict
	Evidence, Cure string
	Stake          float64 // bytes: wasted if there is a problem, and otherwise saved
}

// A Diagnosis is all that is to be said of a pool.
type Diagnosis struct {
	*record.Pool
	Own      bool
	Standard bool      // it is one of Go's own
	HeldBack bool      // --check made it miss
	Held     float64   // bytes idle, at most, in one process
	Saved    float64   // bytes that hits did not allocate
	AtMost   bool      // Saved may be far too high
	Findings []Finding // the main one first; never empty
}

// Pools diagnoses every pool: the user's own first, then by bytes at stake.
func Pools(p *record.Profile) []Diagnosis {
	all := make([]Diagnosis, len(p.Pools))
	for i, pool := range p.Pools {
		all[i] = diagnose(Diagnosis{Pool: pool, Own: p.Owns(pool), Standard: p.InStandardLibrary(pool), HeldBack: p.HeldBack})
	}
	slices.SortStableFunc(all, func(a, b Diagnosis) int {
		switch {
		case a.Own == b.Own:
			return cmp.Or(cmp.Compare(b.Findings[0].Stake, a.Findings[0].Stake), cmp.Compare(a.Name, b.Name))
		case a.Own:
			return -1
		}
		return 1
	})
	return all
}

func diagnose(d Diagnosis) Diagnosis {
	d.Held = float64(d.PeakIdle) * d.ValueBytes()
	d.Saved = float64(d.Gets-d.Misses) * d.UseBytes()
	d.AtMost = 2*d.Uses.UncertainBytes > d.Uses.Bytes

	for _, rule := range problems {
		if f, found := rule(d); found {
			d.Findings = append(d.Findings, f)
		}
	}
	if d.Findings == nil {
		d.Findings = []Finding{worth(d)}
	}
	for i := range d.Findings {
		d.Findings[i].Cure = d.cureFor(d.Findings[i])
	}
	return d
}

// UseBytes returns what one use would allocate without the pool.
func (d Diagnosis) UseBytes() float64 {
	if d.Uses.Count > 0 {
		return float64(d.Uses.Bytes) / float64(d.Uses.Count)
	}
	// The user of an oversized value would have been content with a new one.
	return (1-d.OversizedShare())*d.ValueBytes() + d.OversizedShare()*float64(d.NewBytes)
}

// IsProblem reports whether the user has something to mend.
func (d Diagnosis) IsProblem() bool { return d.Findings[0].Verdict.IsProblem() && !d.Standard }

// cureFor fits a cure to whose pool it is.
func (d Diagnosis) cureFor(f Finding) string {
	switch {
	case d.Standard && f.Verdict == NeverPutBack:
		return "This is Go's own pool. See that you close what you open: bodies, files and connections."
	case d.Standard:
		return "This is Go's own pool, so there is nothing to change."
	case !d.Own && f.Verdict.IsProblem():
		return "This pool is in a dependency. For its authors: " + f.Cure
	case !d.Own:
		return "This pool is in a dependency, so there is nothing to change."
	}
	return f.Cure
}

// processes returns how many the pool was in, as far as that is known: a variable
// is one pool in each.
func (d Diagnosis) processes() float64 {
	if d.NamedByPlace() {
		return 1
	}
	return float64(max(d.Pools, 1))
}

// HitRate returns the share of Gets that found a value.
func (d Diagnosis) HitRate() float64 { return share(d.Gets-d.Misses, d.Gets) }

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }
