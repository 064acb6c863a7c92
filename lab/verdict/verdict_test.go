package verdict

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/repool-go/repool/lab/experiment"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// A world says what each entrant would measure.
type world func(t *measure.Trial, impl measure.Impl) float64

// pretend gives e samples in which every metric is within 1% of what w says.
func pretend(e *measure.Experiment, rounds int, w world) *measure.Experiment {
	for trial, entrant := range e.Entrants() {
		for round := range rounds {
			v := w(trial, entrant.Impl) * (1 + float64(round-rounds/2)/1000)
			s := measure.Sample{
				Values:   make(map[measure.Metric]float64),
				Timeline: []measure.Moment{{Heap: 1 << 20}, {At: time.Second, Heap: int64(v)}},
			}
			for m := range units {
				s.Values[m] = v
			}
			entrant.Samples = append(entrant.Samples, s)
		}
	}
	return e
}

func flat(none, sync, repool float64) world {
	return func(_ *measure.Trial, impl measure.Impl) float64 {
		return map[measure.Impl]float64{measure.None: none, measure.Sync: sync, measure.Repool: repool}[impl]
	}
}

// except is w, but for one Impl, whose cost depends on the trial's X.
func (w world) except(impl measure.Impl, cost func(x float64) float64) world {
	return func(t *measure.Trial, i measure.Impl) float64 {
		if i == impl {
			return cost(t.X)
		}
		return w(t, i)
	}
}

// step is before up to x, and after from there on.
func step(before, x, after float64) func(float64) float64 {
	return func(at float64) float64 {
		if at < x {
			return before
		}
		return after
	}
}

func TestVerdictsFollowTheSamples(t *testing.T) {
	tests := []struct {
		judge Judge
		e     *measure.Experiment
		world world
		want  []string
	}{
		{Sizes, experiment.Sizes(2), flat(0, 1024, 256).except(measure.None, func(x float64) float64 { return x }), []string{
			"repool pays from 1 KiB (4× to 512× faster than no pool)", "sync.Pool pays from 4 KiB", "it is 4× faster than sync.Pool.",
		}},
		{Sizes, experiment.Sizes(1), flat(10, 5, 20), []string{
			"repool does not pay at any size tried, up to 128 KiB", "sync.Pool pays at every size tried", "it is 4× slower than sync.Pool.",
		}},
		{Sizes, experiment.Sizes(1), flat(100, 10, 0).except(measure.Repool, step(5, 1024, 10)), []string{
			"2× faster than sync.Pool in 6 of 21 trials and within noise in 15.",
		}},
		{Sizes, experiment.Sizes(1), flat(100, 0, 0).except(measure.Repool, step(10, 128<<10, 100)).except(measure.Sync, step(10, 128<<10, 200)), []string{
			"repool pays from 32 B (10× faster than no pool, but within noise at 128 KiB)", "sync.Pool loses at 128 KiB, and pays at 32 B, ",
		}},
		{Sizes, experiment.Sizes(1), flat(100, 10, 0).except(measure.Repool, step(10, 64, 100)), []string{"repool cannot be judged, since the run was too noisy"}},
		{GC, experiment.GC(2), flat(100, 0, 1).except(measure.Sync, step(1, 2, 100)), []string{
			"sync.Pool loses its working set to 2 collections in a row; repool keeps",
		}},
		{GC, experiment.GC(2), flat(100, 1, 0).except(measure.Repool, step(1, 1, 100)), []string{
			"repool loses its working set to 1 collection.",
		}},
		{JSON, experiment.JSON(2), flat(100, 101, 102), []string{"within noise of both"}},
		{Buffer, experiment.Buffer(2), flat(100, 10, 20), []string{"5× faster than no pool and 2× slower than sync.Pool"}},
		{Replies, experiment.Replies(2), flat(4096, 2048, 1024), []string{
			"With 64 replies open, poolio.Buffer is 4× faster than no pool and 2× faster than sync.Pool.", "2 KiB with sync.Pool and 1 KiB with repool",
		}},
		{Gzip, experiment.Gzip(2), flat(500, 100, 101), []string{"With a 32 MiB live heap, poolio/gzip is 4.95× faster than no pool and within noise of sync.Pool."}},
		{Contention, experiment.Contention(2), func(t *measure.Trial, impl measure.Impl) float64 {
			if impl == measure.Repool && strings.Contains(t.Params, "private") {
				return 5
			}
			return 15
		}, []string{"a sync.Pool each is within noise of a shared one", "a Local each is 3× faster"}},
		{Padding, experiment.Padding(2), flat(1, 1, 0).except(measure.Repool, step(6, 64, 2)), []string{
			"With repool, values of 64 B are 3× faster than 16 B and values of 128 B are within noise of 64 B",
		}},
		{Padding, experiment.Padding(1), flat(1, 1, 1), []string{"takes two processors"}},
		{Pinning, experiment.Pinning(2), flat(0, 0, 2048).except(measure.Sync, step(3<<20, 1, 512)), []string{
			"sync.Pool holds 3 MiB and repool 2 KiB", "Capped at 64 KiB, sync.Pool holds 512 B",
		}},
		{Saturation, experiment.Saturation(2), flat(0, 100, 0).except(measure.Repool, func(limit float64) float64 {
			return map[float64]float64{0: 100, 16: 50, 64: 95, 256: 99, 1024: 100}[limit]
		}), []string{"The knee is at MaxIdle 64, where repool reuses 95%"}},
		{Saturation, experiment.Saturation(2), flat(0, 100, 0).except(measure.Repool, step(100, 1, 50)), []string{"no knee"}},
		{HTTP, experiment.HTTP(2), flat(9, 9, 9), []string{"what the first capacity does to P99 is within noise"}},
		{HTTP, experiment.HTTP(2), flat(9, 9, 0).except(measure.Repool, step(9, 1536, 90)), []string{"worst at 1.5 KiB (90 ns)"}},
	}
	for _, tt := range tests {
		t.Run(tt.e.Name(), func(t *testing.T) {
			section := tt.judge.Section(pretend(tt.e, 7, tt.world))
			got := strings.Join(section.Verdict, "\n")
			for _, want := range tt.want {
				if !strings.Contains(got, want) {
					t.Errorf("no %q in:\n%s", want, got)
				}
			}
			for _, f := range section.Figures {
				if _, err := f.Chart.SVG(); err != nil {
					t.Errorf("%s: %v", f.Name, err)
				}
			}
		})
	}
}

func timed(times ...float64) *measure.Entrant {
	e := new(measure.Entrant)
	for _, v := range times {
		e.Samples = append(e.Samples, measure.Sample{Values: map[measure.Metric]float64{measure.Time: v}})
	}
	return e
}

func TestScatterIsNoise(t *testing.T) {
	a, b := timed(10, 50, 20, 90, 30, 15), timed(60, 12, 80, 25, 45, 70)
	if c := compare(a, b, measure.Time); !c.noise || c.gain < 2 {
		t.Errorf("got %+v, want medians far apart and yet noise", c)
	}
}

func TestDriftCancelsOut(t *testing.T) {
	a, b := timed(10, 20, 10, 21, 19, 11), timed(12, 24, 13, 25, 23, 13)
	if c := compare(a, b, measure.Time); !c.wins() {
		t.Errorf("got %+v, want a win: the entrant was ahead in every round", c)
	}
}

func TestTable(t *testing.T) {
	section := Buffer.Section(pretend(experiment.Buffer(2), 7, flat(100, 10, 20)))
	want := []report.Row{
		{{Text: "no pool"}, {Text: "100 ns"}, {Text: "0%", Tone: report.Faint}, {Text: "5× faster", Tone: report.Good}},
		{{Text: "sync.Pool"}, {Text: "10 ns"}, {Text: "0%", Tone: report.Faint}, {Text: "2× slower", Tone: report.Bad}},
		{{Text: "repool"}, {Text: "20 ns"}, {Text: "0%", Tone: report.Faint}, {}},
	}
	for i, row := range section.Tables[0].Blocks[0] {
		if !slices.Equal(row[:4], want[i]) {
			t.Errorf("got row %v, want it to begin %v", row, want[i])
		}
	}
}

func TestTooFewRoundsClaimNothing(t *testing.T) {
	section := Buffer.Section(pretend(experiment.Buffer(2), fewestSamples-1, flat(100, 10, 20)))
	if got := section.Headline(); !strings.HasPrefix(got, "No verdict") {
		t.Errorf("the verdict is %q", got)
	}
	if got := section.Tables[0].Blocks[0][0][3].Text; got != "" {
		t.Errorf("the table says %q", got)
	}
}
