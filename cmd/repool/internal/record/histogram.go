package record

import (
	"cmp"
	"slices"
)

// A Histogram is buckets in ascending order, none empty.
type Histogram []Bucket

// A Bucket counts values of Bytes, or up to a sixteenth fewer.
type Bucket struct {
	Bytes int64 `json:"bytes"`
	Count int64 `json:"count"`
}

// Count returns the number of values, or MaxCount if there are more.
func (h Histogram) Count() (n int64) {
	for _, b := range h {
		add(&n, b.Count)
	}
	return n
}

// Mean returns the mean size, or 0 if there are no values.
func (h Histogram) Mean() float64 {
	var bytes float64
	for _, b := range h {
		bytes += float64(b.Bytes) * float64(b.Count)
	}
	return bytes / float64(max(h.Count(), 1))
}

// Quantile returns the least size that covers a share of the values, from 0 to 1.
func (h Histogram) Quantile(share float64) (bytes int64) {
	var covered int64
	need := share * float64(h.Count())
	for _, b := range h {
		if bytes, covered = b.Bytes, covered+b.Count; float64(covered) >= need {
			break
		}
	}
	return bytes
}

func (h Histogram) plus(other Histogram) Histogram {
	all := slices.Concat(h, other)
	slices.SortFunc(all, func(a, b Bucket) int { return cmp.Compare(a.Bytes, b.Bytes) })
	sum := Histogram{}
	for _, b := range all {
		if n := len(sum); n > 0 && sum[n-1].Bytes == b.Bytes {
			add(&sum[n-1].Count, b.Count)
		} else if b.Count > 0 {
			sum = append(sum, b)
		}
	}
	return sum
}
