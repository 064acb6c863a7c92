// This program uses the released OpenTelemetry instruments.
package main

import (
	"context"
	"fmt"
	"log"

	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/contrib/repoolotel"
)

var greetings = repool.Buffers{Name: "greetings"}

func main() {
	reader := metric.NewManualReader()
	if _, err := repoolotel.Register(metric.NewMeterProvider(metric.WithReader(reader))); err != nil {
		log.Fatal(err)
	}
	greetings.Put(greetings.Get())
	var data metricdata.ResourceMetrics
	if err := reader.Collect(context.Background(), &data); err != nil {
		log.Fatal(err)
	}
	for _, m := range data.ScopeMetrics[0].Metrics {
		if sum, ok := m.Data.(metricdata.Sum[int64]); ok {
			fmt.Println(m.Name, sum.DataPoints[0].Value)
		}
	}
}
