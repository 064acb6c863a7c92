package input

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/lab/unit"
)

// maxPools is how many pools of a profile are tuned: all that one process can have.
const maxPools = 1024

// maxPoolSample is small because a histogram has no order for a longer one to keep.
const maxPoolSample = 1 << 13

// A Pool is a pool of a profile.
type Pool struct {
	*record.Pool
	Workload *workload.Workload
	Rate     float64 // Gets a second in one process, or 0 if that is unknown
	Foreign  bool    // a sync.Pool outside the user's own modules

	findings []diagnose.Finding
}

// IdleBytes returns the most that the profile saw idle.
func (p Pool) IdleBytes() float64 { return float64(p.PeakIdle) * p.ValueBytes() }

// PeakReturned returns the peak of the values in use, without those that never came
// back. Values that were idle together did come back.
func (p Pool) PeakReturned() int64 {
	return max(p.PeakInUse-max(p.Gets-p.Puts, 0), min(p.PeakInUse, p.PeakIdle), 1)
}

// Finding returns what repool profile found of one kind, or else the zero value.
func (p Pool) Finding(v diagnose.Verdict) diagnose.Finding {
	if i := slices.IndexFunc(p.findings, func(f diagnose.Finding) bool { return f.Verdict == v }); i >= 0 {
		return p.findings[i]
	}
	return diagnose.Finding{}
}

// isProfile tells a profile, of which head may be only the start, from a log.
func isProfile(head []byte) bool {
	has := func(key string) bool { return gjson.GetBytes(head, key).Exists() }
	isObject := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
	return isObject && (has("pools") && (has("version") || has("faults")) || has("version") && has("processes"))
}

// readProfile returns the pools of a profile, those that handle the most bytes first.
func readProfile(r io.Reader, want Columns) (*File, error) {
	if want != (Columns{}) {
		return nil, errors.New("a profile has no columns: leave out --column and --count")
	}
	p, err := record.Decode(r)
	if err != nil {
		return nil, err
	}
	f := &File{Format: "profile"}
	pools := slices.DeleteFunc(slices.Clone(p.Pools), func(pool *record.Pool) bool { return pool.Sizes.Count() == 0 && (pool.NewBytes == 0 || pool.Gets == 0) })
	f.skip(NoSize, 0, int64(len(p.Pools)-len(pools)))
	if len(pools) == 0 {
		return nil, errors.New("no pool in this profile was seen with a value")
	}
	traffic := func(pool *record.Pool) float64 { return float64(pool.Gets) * pool.ValueBytes() }
	slices.SortStableFunc(pools, func(a, b *record.Pool) int { return cmp.Compare(traffic(b), traffic(a)) })
	f.skip(QuietPool, 0, int64(len(pools)-maxPools))
	pools = pools[:min(len(pools), maxPools)]

	findings := map[*record.Pool][]diagnose.Finding{}
	for _, d := range diagnose.Pools(p) {
		findings[d.Pool] = d.Findings
	}
	for _, pool := range pools {
		bins := []workload.Bin{{Size: pool.NewBytes, Count: pool.Gets}}
		if pool.Sizes.Count() > 0 {
			bins = nil
			for _, b := range pool.Sizes {
				bins = append(bins, workload.Bin{Size: b.Bytes, Count: b.Count})
			}
		}
		for _, b := range bins {
			if b.Size > workload.MaxSize {
				return nil, fmt.Errorf("pool %s: a value of %d bytes is above the limit of %s", quote(pool.Name), b.Size, unit.Size(workload.MaxSize))
			}
		}
		if pool.Sizes.Count() == record.MaxCount {
			return nil, fmt.Errorf("pool %s: its sizes count 2^53 values or more", quote(pool.Name))
		}
		tuned := Pool{Pool: pool, findings: findings[pool], Workload: workload.Shuffled(bins, min(workload.MaxSample/len(pools), maxPoolSample))}
		tuned.Foreign = pool.Kind == record.SyncPool && len(p.Modules) > 0 && !p.Owns(pool)
		if u := p.Usage; u != nil && u.Nanoseconds > 0 {
			tuned.Rate = float64(pool.Gets) / float64(u.Nanoseconds) * 1e9
		}
		f.Pools = append(f.Pools, tuned)
	}
	return f, nil
}
