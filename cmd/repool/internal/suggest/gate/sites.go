package gate

import (
	"cmp"
	"math"
	"slices"
)

// A Growth is a site that allocates more than it did.
type Growth struct {
	Index         int   // in the run's Sites, followed by its Small
	Before, After int64 // Before is 0 if the baseline does not have the site
}

const mostGrown = 10

// samplingError is four standard deviations of the difference between two estimates of one amount.
func samplingError(a, b, period int64) float64 {
	return 4 * math.Sqrt(float64(period)*float64(a+b))
}

// Grown returns the sites that grew by more than their samples vary, the largest first.
func Grown(before, after *Record, period int64) (all []Growth) {
	old, now := slices.Concat(before.Sites, before.Small), slices.Concat(after.Sites, after.Small)
	unlisted := before.Bytes / 100 // the most that a site may have had, although the baseline leaves it out
	for _, s := range old {
		unlisted = min(unlisted, s.Bytes)
	}
	for i, match := range match(old, now) {
		g, most := Growth{Index: i, After: now[i].Bytes}, unlisted
		if match != nil {
			g.Before, most = match.Bytes, match.Bytes
		}
		// A site that runs once for each collection, as the New of a pool does, varies by some hundredths.
		if float64(g.After-most) > max(samplingError(most, g.After, period), float64(most)/20) {
			all = append(all, g)
		}
	}
	slices.SortStableFunc(all, func(a, b Growth) int { return cmp.Compare(b.After-b.Before, a.After-a.Before) })
	return all[:min(len(all), mostGrown)]
}

// match returns the old site of each new one, or nil. A line may have moved or been edited, and its
// function may have another name or file. So it goes from the surest likeness to the weakest.
func match(old, now []Site) []*Site {
	matches, isTaken := make([]*Site, len(now)), make([]bool, len(old))
	for _, isLike := range []func(a, b Site) bool{
		func(a, b Site) bool { return a.Function == b.Function && a.Code == b.Code && a.Code != "" },
		func(a, b Site) bool { return a.File == b.File && a.Code == b.Code && a.Code != "" },
		func(a, b Site) bool { return a.Function == b.Function },
	} {
		// Of several that are alike, those that are nearest in size belong together.
		type pair struct{ old, now int }
		var pairs []pair
		for i, a := range old {
			for j, b := range now {
				if !isTaken[i] && matches[j] == nil && isLike(a, b) {
					pairs = append(pairs, pair{i, j})
				}
			}
		}
		distance := func(p pair) float64 {
			return math.Abs(math.Log(float64(old[p.old].Bytes+1) / float64(now[p.now].Bytes+1)))
		}
		slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(distance(a), distance(b)) })
		for _, p := range pairs {
			if !isTaken[p.old] && matches[p.now] == nil {
				isTaken[p.old], matches[p.now] = true, &old[p.old]
			}
		}
	}
	return matches
}
