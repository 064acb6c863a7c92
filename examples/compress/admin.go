package main

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/repool-go/repool/contrib/repoolprom"
	"github.com/repool-go/repool/poolhttp"
)

func adminRoutes() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(repoolprom.NewCollector(), collectors.NewGoCollector())

	mux := http.NewServeMux()
	mux.Handle("/debug/pools", poolhttp.Handler())
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	return mux
}
