package input

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/lab/unit"
)

const (
	infinity = math.MaxInt64

	maxBins, maxCount = 1 << 20, 1 << 40 // sizes in a histogram, and requests of each
	maxTotal          = 1 << 53
)

var (
	countName      = regexp.MustCompile(`(?i)^((num|number of|request|response|doc)[ _]?)?(n|cnt|counts?(\(.?\))?|freq|frequency|occurrences|requests|responses|hits)$`)
	cumulativeName = regexp.MustCompile(`(?i)^cum.*(count|freq)`)
	shareName      = regexp.MustCompile(`(?i)^$|%|percent|pct|share|fraction|^cum`)
)

// findCounts returns the column that says how often each size came, or -1.
func (c *collector) findCounts(l layout) (int, error) {
	want, bounds := c.want.Count, isBound(l.names[l.column])
	besides := func(matches func(string) bool) []int {
		return slices.DeleteFunc(where(l.names, matches), func(i int) bool { return i == l.column })
	}
	places, others := besides(countName.MatchString), besides(func(name string) bool { return !shareName.MatchString(name) })
	if len(places) == 0 {
		places = besides(func(name string) bool { return cumulativeName.MatchString(name) || bounds && endsIn(name, "bucket") })
	}
	switch {
	case want == NoCount, want == "" && !bounds && len(places) != 1:
		return -1, nil
	case want != "":
		places = l.find(want)
	case bounds && len(others) == 1:
		places = others
	case !bounds && (len(others) > 1 || endsIn(l.names[places[0]], "n")) && !l.sizesRise():
		// In a table of requests, "count" may mean anything, and "n" may number the rows.
		c.UnusedCounts = l.names[places[0]]
		return -1, nil
	}
	if len(places) != 1 || places[0] == l.column {
		return -1, fmt.Errorf("line %d: choose the column of counts with --count, among %s", max(l.header.line, 1), list(l.names))
	}
	c.Counts = l.names[places[0]]
	c.Buckets = bounds || cumulativeName.MatchString(c.Counts)
	return places[0], nil
}

// isBound reports whether name is Prometheus's, for the upper bound of a cumulative bucket.
func isBound(name string) bool { return strings.EqualFold(name, "le") }

// sizesRise reports whether each of the first sizes is above the one before, and not by chance.
func (l layout) sizesRise() bool {
	const fewest = 5
	var sizes []int64
	for _, r := range l.top {
		if size, err := unit.ParseSize(r.cell(l.column), infinity); err == nil {
			sizes = append(sizes, size)
		}
	}
	return len(sizes) >= fewest && slices.IsSorted(sizes) && len(sizes) == len(slices.Compact(sizes))
}

func (c *collector) addCount(size int64, count string, line int64) error {
	n, err := unit.ParseScaled(count, 1, maxCount)
	if err != nil {
		return fmt.Errorf("line %d: the count %s is not a whole number from 0 to 2^40, written without separators", line, quote(count))
	}
	if c.counts[size] = min(c.counts[size]+n, maxTotal); len(c.counts) > maxBins {
		return fmt.Errorf("line %d: a histogram may have %s different sizes at most", line, unit.Number(maxBins))
	}
	return nil
}

// histogram returns the workload of the counts, or nil if there are none.
func (c *collector) histogram() (*workload.Workload, error) {
	var bins []workload.Bin
	var total int64
	for _, size := range slices.Sorted(maps.Keys(c.counts)) {
		n := c.counts[size]
		if c.Buckets {
			n -= total
		}
		switch total += n; {
		case n < 0:
			return nil, fmt.Errorf(`the buckets seem to be cumulative, but the count falls from %d to %d. If they are not, name the columns "size" and "count"`, total-n, total)
		case total >= maxTotal:
			return nil, errors.New("the counts add up to 2^53 or more")
		case size != infinity:
			bins = append(bins, workload.Bin{Size: size, Count: n})
		case bins != nil:
			c.Unbounded = n
			bins[len(bins)-1].Count += n
		}
	}
	return workload.Shuffled(bins, workload.MaxSample), nil
}
