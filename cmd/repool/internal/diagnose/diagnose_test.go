package diagnose

import (
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/record"
)

// healthy returns a pool that pays.
func healthy(name string, size int64) *record.Pool {
	return &record.Pool{
		Name: name, Kind: record.SyncPool, Pools: 1, Gets: 100000, Puts: 100000, Misses: 4, PeakIdle: 4,
		Sizes: record.Histogram{{Bytes: size, Count: 100000}},
	}
}

func TestVerdicts(t *testing.T) {
	outsize := func(p *record.Pool) { p.Sizes = append(p.Sizes, record.Bucket{Bytes: 1 << 20, Count: 1}) }
	for _, c := range []struct {
		change func(*record.Pool)
		want   Verdict
		says   string
	}{
		{func(*record.Pool) {}, Pays, "saved 97.7 MiB"},
		{func(p *record.Pool) { p.Sizes[0].Bytes = 16 }, TooSmall, "this small"},
		{func(p *record.Pool) { p.Gets, p.Puts = 7, 1 }, TooSmall, "typical"},
		{func(p *record.Pool) { p.Gets, p.Puts = 7, 0 }, NeverPutBack, "7 of 7"},
		{func(p *record.Pool) { p.Gets, p.Misses, p.Puts = 0, 0, 20 }, NeverTaken, "20 Puts and no Get"},
		{func(p *record.Pool) { p.KeptAlive = record.KeptAlive{Bytes: 8 << 20, Field: "queue"} }, KeepsAlive, "8 MiB alive through the field queue"},
		{func(p *record.Pool) { p.Uses = record.Uses{Count: 10, Bytes: 1000, UncertainBytes: 900} }, Pays, "saved up to 9.54 MiB"},
		{func(p *record.Pool) { *p = record.Pool{} }, TooSmall, "0% of 0"},
		{func(p *record.Pool) { p.Puts = 100 }, NeverPutBack, "99,900 of 100,000 Gets"},
		{func(p *record.Pool) { p.Misses, p.Lost = 50000, 50000 }, Emptied, "two collections"},
		{func(p *record.Pool) { p.Name, p.Misses, p.Lost, p.Pools = "f (f.go:1)", 50000, 50000, 50000 }, Emptied, "Share one"},
		{func(p *record.Pool) { p.Misses, p.Lost, p.PeakInUse, p.Pools = 50000, 50000, 25000, 2 }, Pays, "50%"},
		{func(p *record.Pool) { p.Misses, p.Lost = 25000, 25000 }, Pays, "75%"},
		{func(p *record.Pool) { p.BoxedPuts = p.Puts }, PutAllocates, "100,000 of 100,000"},
		{func(p *record.Pool) { p.OversizedPuts = 50000 }, Pins, "50% of Puts"},
		{func(p *record.Pool) { p.Kind, p.Misses, p.Lost = "repool.Pool", 50000, 50000 }, LetGo, "MaxIdle"},
		{func(p *record.Pool) { outsize(p); p.Name = overflowName }, Pays, "Keep"},
		{outsize, Pins, "1 MiB"},
		{func(p *record.Pool) { outsize(p); p.Kind = "repool.Slices" }, Pays, "Keep"},
	} {
		p := healthy("p", 1024)
		c.change(p)
		if f := diagnose(Diagnosis{Pool: p, Own: true}).Findings[0]; f.Verdict != c.want || !strings.Contains(f.Evidence+f.Cure, c.says) {
			t.Errorf("got %+v, want %q with %q", f, c.want, c.says)
		}
	}
}

func TestOwnPoolsRankFirstAndThenBytes(t *testing.T) {
	var got []string
	for _, d := range Pools(&record.Profile{Pools: []*record.Pool{
		healthy("fmt.a", 100), healthy("main.a", 8), healthy("fmt.b", 9000), healthy("main.b", 64),
	}}) {
		got = append(got, d.Name)
	}
	if want := []string{"main.b", "main.a", "fmt.b", "fmt.a"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEffectsTellChangeFromNoise(t *testing.T) {
	var c record.Comparison
	for i := range int64(6) {
		c.On = append(c.On, record.Usage{Nanoseconds: 100 + 2*i, Bytes: 10})
		c.Off = append(c.Off, record.Usage{Nanoseconds: 101 + 2*i, Bytes: 90})
	}
	if e := Effects(&c); !e[0].Noise || e[1].Noise || e[1].On != 10 || e[1].Off != 90 || !e[3].Noise {
		t.Errorf("%+v", e)
	}
}

func TestNoAdviceToChangeOthersPools(t *testing.T) {
	for name, want := range map[string]string{
		"encoding/json.encodeStatePool":   "Go's own",
		"fmt.ppFree":                      "Go's own",
		"net/http.(*conn).serve (x.go:1)": "Go's own",
		"go.uber.org/zap/buffer.pool":     "dependency",
		"gopkg.in/yaml%2ev3.pool":         "dependency",
		"app/web.pool":                    "Pool a pointer",
		"main.pool":                       "Pool a pointer",
	} {
		p := healthy(name, 1024)
		p.BoxedPuts = p.Puts
		d := Pools(&record.Profile{Modules: []string{"app"}, Pools: []*record.Pool{p}})[0]
		if cure := d.Findings[0].Cure; !strings.Contains(cure, want) || d.IsProblem() == (want == "Go's own") {
			t.Errorf("%s: a problem: %v; %q", name, d.IsProblem(), cure)
		}
	}
}

func TestAGetInAnyProcessAnswersNeverGet(t *testing.T) {
	for gets, want := range []int{1, 0} {
		p := &record.Profile{
			Pools: []*record.Pool{{Name: "main.p", Puts: 20, Gets: int64(gets)}},
			Notes: []*record.Note{{Kind: record.NeverGet, Pool: "main.p", Count: 20, Certain: true}},
		}
		if got := Misuses(p); len(got) != want {
			t.Errorf("with %d Gets: %+v", gets, got)
		}
	}
}
