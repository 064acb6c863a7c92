package repoolprom_test

import (
	"fmt"
	"log"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/contrib/repoolprom"
	"github.com/repool-go/repool/internal/released"
	"github.com/repool-go/repool/internal/scrape/scrapetest"
)

func ExampleNewCollector() {
	registry := prometheus.NewRegistry()
	registry.MustRegister(repoolprom.NewCollector())

	pool := &repool.Slices[byte]{Name: "chunks"}
	pool.Put(pool.Get(4096))

	families, err := registry.Gather()
	if err != nil {
		log.Fatal(err)
	}
	for _, family := range families {
		for _, m := range family.Metric {
			if family.GetName() == "repool_idle_bytes" && m.Label[0].GetValue() == "chunks" {
				fmt.Println(m.Gauge.GetValue())
			}
		}
	}
	runtime.KeepAlive(pool)
	// Output: 4096
}

func TestCollector(t *testing.T) {
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(repoolprom.NewCollector())
	scrapetest.Exporter{
		Read: func(t *testing.T, pool string) map[string]int64 { return lintAndRead(t, registry, pool) },

		Gets: "repool_gets_total", Steals: "repool_steals_total", Misses: "repool_misses_total", Made: "repool_made_total",
		Puts: "repool_puts_total", Rejected: "repool_rejected_total", Dropped: "repool_dropped_total", Evicted: "repool_evicted_total",
		InUse: "repool_in_use_values", Idle: "repool_idle_values", IdleBytes: "repool_idle_bytes", MaxIdle: "repool_max_idle_values",
		BudgetLimit: "repool_budget_limit_bytes", BudgetUsed: "repool_budget_used_bytes",
	}.Test(t)
}

func TestReleasedMetrics(t *testing.T) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(repoolprom.NewCollector())
	pool := scrapetest.WithEveryMetric(t)
	released.Check(t, "../../api/metrics-prometheus.txt", slices.Collect(maps.Keys(lintAndRead(t, registry, pool))))
}

func lintAndRead(t *testing.T, registry prometheus.Gatherer, pool string) map[string]int64 {
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	if problems, err := promlint.NewWithMetricFamilies(families).Lint(); err != nil || len(problems) > 0 {
		t.Fatal(problems, err)
	}
	values := make(map[string]int64)
	for _, family := range families {
		for _, m := range family.Metric {
			if len(m.Label) != 1 || m.Label[0].GetName() != "pool" || m.Label[0].GetValue() != pool {
				continue
			}
			values[family.GetName()] = int64(m.Gauge.GetValue())
			if strings.HasSuffix(family.GetName(), "_total") {
				values[family.GetName()] = int64(m.Counter.GetValue())
			}
		}
	}
	return values
}
