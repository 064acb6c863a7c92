// Package repoolprom exports a program's named pools to Prometheus.
//
// Every metric has the one label pool. A name that is not valid UTF-8, or that
// begins with a double quote, appears as [strconv.Quote] writes it.
package repoolprom

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/repool-go/repool/internal/scrape"
)

// NewCollector returns a Collector of every pool in [github.com/repool-go/repool.All],
// those first used later included. A scrape does not stop the world.
func NewCollector() prometheus.Collector { return collector{} }

var (
	gets     = describe("gets_total", "Values asked for.")
	steals   = describe("steals_total", "Gets that found a value in another processor's cache.")
	misses   = describe("misses_total", "Gets that found no idle value.")
	made     = describe("made_total", "Misses that made a value.")
	puts     = describe("puts_total", "Values offered.")
	rejected = describe("rejected_total", "Puts turned away by Keep, or by size.")
	dropped  = describe("dropped_total", "Puts turned away by MaxIdle or the Budget.")
	evicted  = describe("evicted_total", "Values kept, then let go: by age, pressure or Clear, or with a collected pool.")

	inUse       = describe("in_use_values", "Values handed out and not put back, those in a Local included.")
	idle        = describe("idle_values", "Values waiting for a Get.")
	idleBytes   = describe("idle_bytes", "Bytes that idle values hold; 0 for a Pool without Size.")
	maxIdle     = describe("max_idle_values", "The pool's MaxIdle, if it has one.")
	budgetLimit = describe("budget_limit_bytes", "Limit of the pool's Budget. Pools that share one each report it: do not sum.")
	budgetUsed  = describe("budget_used_bytes", "Idle bytes of all pools on the pool's Budget: do not sum.")
)

func describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("repool_"+name, help, []string{"pool"}, nil)
}

type collector struct{}

func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{
		gets, steals, misses, made, puts, rejected, dropped, evicted,
		inUse, idle, idleBytes, maxIdle, budgetLimit, budgetUsed,
	} {
		out <- d
	}
}

func (collector) Collect(out chan<- prometheus.Metric) {
	for _, p := range scrape.Pools() {
		counter := func(d *prometheus.Desc, n uint64) {
			out <- prometheus.MustNewConstMetric(d, prometheus.CounterValue, float64(n), p.Name)
		}
		gauge := func(d *prometheus.Desc, v float64) {
			out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, v, p.Name)
		}
		counter(gets, p.Gets)
		counter(steals, p.Steals)
		counter(misses, p.Misses)
		counter(made, p.Made)
		counter(puts, p.Puts)
		counter(rejected, p.Rejected)
		counter(dropped, p.Dropped)
		counter(evicted, p.Evicted)
		gauge(inUse, float64(p.InUse()))
		gauge(idle, float64(p.Idle))
		gauge(idleBytes, float64(p.IdleBytes))
		if p.MaxIdle > 0 {
			gauge(maxIdle, float64(p.MaxIdle))
		}
		if p.Room != nil {
			gauge(budgetLimit, float64(p.Room.Limit))
			gauge(budgetUsed, float64(p.Room.Used))
		}
	}
}
