// This program uses the released Prometheus collector.
package main

import (
	"fmt"
	"log"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/contrib/repoolprom"
)

var greetings = repool.Buffers{Name: "greetings"}

func main() {
	registry := prometheus.NewRegistry()
	registry.MustRegister(repoolprom.NewCollector())
	greetings.Put(greetings.Get())
	families, err := registry.Gather()
	if err != nil {
		log.Fatal(err)
	}
	for _, family := range families {
		fmt.Println(family.GetName(), family.Metric[0].GetCounter().GetValue())
	}
}
