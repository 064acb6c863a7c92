// Package diagnose reads a profile: it gives each pool a verdict, and ranks them.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/profile/record"
)

// A Verdict is what is to be said of a pool, in a few words.
type Verdict string

const (
	Pays         Verdict = "pays"
	TooSmall     Verdict = "too small to matter"
	Emptied      Verdict = "emptied by the collector"
	LetGo        Verdict = "lets values go too soon"
	Pins         Verdict = "pins large buffers"
	NeverPutBack Verdict = "never put back"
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
	Held     float64   // bytes idle, at most, in one process
	Saved    float64   // bytes that hits did not allocate
	Findings []Finding // the main one first; never empty
}

// Pools diagnoses every pool: the user's own first, then by bytes at stake.
func Pools(p *record.Profile) []Diagnosis {
	all := make([]Diagnosis, len(p.Pools))
	for i, pool := range p.Pools {
		all[i] = diagnose(pool)
		all[i].Own = p.Owns(pool)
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

func diagnose(p *record.Pool) Diagnosis {
	d := Diagnosis{Pool: p, Held: float64(p.PeakIdle) * p.ValueBytes()}
	// The user of an oversized value would have been content with a new one.
	needed := (1-d.OversizedShare())*p.ValueBytes() + d.OversizedShare()*float64(p.NewBytes)
	d.Saved = float64(p.Gets-p.Misses) * needed

	for _, rule := range problems {
		if f, found := rule(d); found {
			d.Findings = append(d.Findings, f)
		}
	}
	if d.Findings == nil {
		d.Findings = []Finding{worth(d)}
	}
	return d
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
