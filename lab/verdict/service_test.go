package verdict

import (
	"maps"
	"strings"
	"testing"

	"github.com/repool-go/repool/lab/measure"
)

// A service gives the costs of each Impl that are not 100.
type service map[measure.Impl]map[measure.Metric]float64

// trial pretends that s was measured six times.
func (s service) trial(label string) *measure.Trial {
	t := &measure.Trial{Label: label, X: 1}
	for _, impl := range impls {
		e := &measure.Entrant{Impl: impl}
		for round := range 6 {
			values := make(map[measure.Metric]float64)
			for m := range units {
				values[m] = 100
			}
			maps.Copy(values, s[impl])
			for m := range values {
				values[m] *= 1 + float64(round-3)/1e5
			}
			e.Samples = append(e.Samples, measure.Sample{Values: values})
		}
		t.Entrants = append(t.Entrants, e)
	}
	return t
}

func TestServiceVerdicts(t *testing.T) {
	var (
		even    = service{}
		thrifty = service{measure.Repool: {measure.AllocRate: 10}}
		faster  = service{measure.Repool: {measure.CPU: 80}}
		larger  = service{measure.Repool: {measure.LongRunRSS: 150}}
		both    = service{measure.Repool: {measure.P99: 50, measure.LongRunRSS: 150}}
		behind  = service{measure.Repool: {measure.AllocRate: 5, measure.Throughput: 50}}
	)
	group := func(name string, trials ...*measure.Trial) *measure.Group {
		return &measure.Group{Name: name, Trials: trials}
	}
	for _, c := range []struct {
		judge  Judge
		groups []*measure.Group
		wants  []string
	}{
		{Container, []*measure.Group{group("", thrifty.trial("1"), faster.trial("2"), larger.trial("4"), both.trial("8"))}, []string{
			"pooling does not measurably help at GOMAXPROCS 1; it helps at GOMAXPROCS 2; it does harm at GOMAXPROCS 4; it is a trade at GOMAXPROCS 8.",
			"no pool: allocation down 90%; P99, processor time and memory within noise.",
			"no pool: P99 down 50%, memory up 50%;",
		}},
		{Frameworks, []*measure.Group{
			group("", even.trial("gin"), even.trial("echo")),
			group("gin", even.trial("32"), even.trial("64")),
			group("echo", even.trial("32"), both.trial("64")),
		}, []string{"does not measurably help on gin and on echo.", "within noise on gin.", "P99 on echo is best at 64 (50 ns) and worst at 32"}},
		{Queue, []*measure.Group{group("", even.trial("8 KiB"), even.trial("sized"))}, []string{"No setting beats another"}},
		{Queue, []*measure.Group{group("", behind.trial("8 KiB"), both.trial("16 KiB"), thrifty.trial("sized"))}, []string{
			"allocation rate: repool (8 KiB), repool (16 KiB) and repool (sized).",
		}},
		{API, []*measure.Group{group("", faster.trial("a small heap"), larger.trial("32 MiB"))}, []string{
			"pooling helps with a small heap; it does harm with 32 MiB.", "100 ns with sync.Pool and 80 ns with repool.",
		}},
		{Rows, []*measure.Group{group("wide", even.trial("2 KiB"), faster.trial("sized"))}, []string{
			"pooling helps for wide rows.", "against a fixed 2 KiB: processor time down 20%;",
		}},
	} {
		got := strings.Join(c.judge.Section(&measure.Experiment{Groups: c.groups}).Verdict, "\n")
		for _, want := range c.wants {
			if !strings.Contains(got, want) {
				t.Errorf("no %q in:\n%s", want, got)
			}
		}
	}
}
