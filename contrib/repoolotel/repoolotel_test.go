package repoolotel_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"testing"

	sdk "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/contrib/repoolotel"
	"github.com/repool-go/repool/internal/released"
	"github.com/repool-go/repool/internal/scrape/scrapetest"
)

func ExampleRegister() {
	reader := sdk.NewManualReader() // or a periodic one, with an exporter
	if _, err := repoolotel.Register(sdk.NewMeterProvider(sdk.WithReader(reader))); err != nil {
		log.Fatal(err)
	}

	pool := &repool.Slices[byte]{Name: "chunks"}
	pool.Put(pool.Get(4096))

	var data metricdata.ResourceMetrics
	if err := reader.Collect(context.Background(), &data); err != nil {
		log.Fatal(err)
	}
	first := data.ScopeMetrics[0].Metrics[0]
	fmt.Println(first.Name, first.Unit)
	// Output: repool.gets {value}
}

func TestRegister(t *testing.T) {
	reader := sdk.NewManualReader()
	registration, err := repoolotel.Register(sdk.NewMeterProvider(sdk.WithReader(reader)))
	if err != nil {
		t.Fatal(err)
	}
	scrapetest.Exporter{
		Read: func(t *testing.T, pool string) map[string]int64 { return read(t, reader, pool) },

		Gets:        "counter repool.gets {value}",
		Steals:      "counter repool.steals {value}",
		Misses:      "counter repool.misses {value}",
		Made:        "counter repool.made {value}",
		Puts:        "counter repool.puts {value}",
		Rejected:    "counter repool.rejected {value}",
		Dropped:     "counter repool.dropped {value}",
		Evicted:     "counter repool.evicted {value}",
		InUse:       "updown repool.in_use.count {value}",
		Idle:        "updown repool.idle.count {value}",
		IdleBytes:   "updown repool.idle.size By",
		MaxIdle:     "updown repool.idle.limit {value}",
		BudgetLimit: "gauge repool.budget.limit By",
		BudgetUsed:  "gauge repool.budget.usage By",
	}.Test(t)

	if err := registration.Unregister(); err != nil {
		t.Fatal(err)
	}
	if left := collect(t, reader); len(left) > 0 {
		t.Errorf("after Unregister: %v", left)
	}
}

func TestReleasedInstruments(t *testing.T) {
	reader := sdk.NewManualReader()
	if _, err := repoolotel.Register(sdk.NewMeterProvider(sdk.WithReader(reader))); err != nil {
		t.Fatal(err)
	}
	pool := scrapetest.WithEveryMetric(t)
	released.Check(t, "../../api/metrics-opentelemetry.txt", slices.Collect(maps.Keys(read(t, reader, pool))))
}

func collect(t *testing.T, reader sdk.Reader) (all []metricdata.Metrics) {
	var data metricdata.ResourceMetrics
	if err := reader.Collect(t.Context(), &data); err != nil {
		t.Fatal(err)
	}
	for _, scope := range data.ScopeMetrics {
		all = append(all, scope.Metrics...)
	}
	return all
}

// read returns a pool's values by their instruments' kind, name and unit.
func read(t *testing.T, reader sdk.Reader, pool string) map[string]int64 {
	values := make(map[string]int64)
	for _, m := range collect(t, reader) {
		var kind string
		var points []metricdata.DataPoint[int64]
		switch data := m.Data.(type) {
		case metricdata.Gauge[int64]:
			kind, points = "gauge", data.DataPoints
		case metricdata.Sum[int64]:
			if kind, points = "updown", data.DataPoints; data.IsMonotonic {
				kind = "counter"
			}
		}
		for _, p := range points {
			if name, _ := p.Attributes.Value("repool.pool.name"); name.AsString() == pool {
				values[kind+" "+m.Name+" "+m.Unit] = p.Value
			}
		}
	}
	return values
}
