package remedy

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
)

const mib = 1 << 20

// service has 100 MiB alive, and 20 MiB outside its heap.
func service() *probe.Process {
	return &probe.Process{Usage: probe.Usage{CPU: 1e9, Collections: 50, PeakRSS: 220 * mib}, PeakLive: 100 * mib, GOGC: 100, MemoryLimit: math.MaxInt64}
}

func TestSettings(t *testing.T) {
	for name, c := range map[string]struct {
		room       Room
		change     func(*probe.Process)
		want, note string
	}{
		"plenty":           {want: "[{200 0} {400 0} {800 0}]"},
		"a small machine":  {room: Room{Machine: 1024 * mib}, want: "[{200 0} {290 0}]"},
		"a tiny machine":   {room: Room{Machine: 500 * mib}, want: "[]", note: "no room"},
		"GOGC=0":           {room: Room{GOGC: "0"}, change: func(p *probe.Process) { p.GOGC = 0 }, want: "[{50 0} {100 0} {200 0}]"},
		"--memory":         {room: Room{Asked: 2048 * mib}, want: "[{200 1823} {400 1823} {1500 1823}]"},
		"less than it has": {room: Room{Asked: 200 * mib}, want: "[{43 160}]"},
		"too little":       {room: Room{Asked: 128 * mib}, want: "[]", note: "no room"},
		"a container":      {room: Room{Container: 512 * mib}, want: "[{200 440} {290 440}]", note: "this container, which has 512 MiB"},
		"both limits":      {room: Room{Asked: 2048 * mib, Container: 512 * mib}, want: "[{200 440} {290 440}]", note: "this container"},
		"their GOGC":       {room: Room{GOGC: "150"}, change: func(p *probe.Process) { p.GOGC = 150 }, want: "[{300 0} {600 0} {1200 0}]"},
		"their limit":      {room: Room{Asked: 2048 * mib}, change: func(p *probe.Process) { p.MemoryLimit = 500 * mib }, want: "[{200 0} {350 0}]", note: "500 MiB held"},
		"off":              {room: Room{GOGC: "off"}, change: func(p *probe.Process) { p.GOGC = -1 }, want: "[]", note: "GOGC off"},
		"set in code":      {change: func(p *probe.Process) { p.GOGC = 50 }, want: "[]", note: "sets its own, of 50"},
		"no collections":   {change: func(p *probe.Process) { p.Collections = 1 }, want: "[]", note: "almost nothing"},
	} {
		p := service()
		if c.change != nil {
			c.change(p)
		}
		if got, note := Settings(p, allocs.CPU{}, c.room); fmt.Sprint(got) != c.want || !strings.Contains(note, c.note) || (note == "") != (c.note == "") {
			t.Errorf("%s: %v, %q", name, got, note)
		}
	}
}

func TestNoSettingAimsAboveTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tried := 0
	for range 1000 {
		p, limit := service(), int64(1+random.IntN(4000))*mib
		p.PeakLive = random.Int64N(500 * mib)
		besides := random.Int64N(50 * mib)
		p.PeakRSS = max(2*p.PeakLive, 4*mib) + besides
		all, _ := Settings(p, allocs.CPU{}, Room{Asked: limit})
		for _, s := range all {
			goal := max(p.PeakLive*int64(100+s.GOGC)/100, 4*mib*int64(s.GOGC)/100)
			if tried++; s.LimitMiB*mib+besides > limit || goal > (s.LimitMiB+1)*mib {
				t.Fatalf("%+v for %+v within %d", s, p, limit)
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d settings", tried)
	}
}
