// Service is an ordinary JSON service on popular modules. It knows nothing of repool.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/golang-jwt/jwt/v5"
	"github.com/gorilla/handlers"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type order struct {
	ID       int    `json:"id"`
	Customer string `json:"customer"`
	Item     string `json:"item"`
	Cents    int    `json:"cents"`
}

var (
	key      = []byte("an example")
	requests = promauto.NewCounterVec(prometheus.CounterOpts{Name: "requests_total"}, []string{"code"})
)

func main() {
	address := flag.String("listen", "localhost:8080", "where to listen")
	flag.Parse()
	byCustomer := map[string][]order{}
	for i := range 40_000 {
		customer := fmt.Sprint(i % 1000)
		byCustomer[customer] = append(byCustomer[customer], order{i, customer, fmt.Sprintf("item-%d", i*7919%5000), i * 31 % 9973})
	}
	r := chi.NewRouter()
	r.Handle("/metrics", promhttp.Handler())
	r.Get("/token", func(w http.ResponseWriter, _ *http.Request) {
		token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "shop"}).SignedString(key)
		fmt.Fprint(w, token)
	})
	r.With(authorize, handlers.CompressHandler).Get("/orders/{customer}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(byCustomer[chi.URLParam(r, "customer")])
	})
	log.Fatal(http.ListenAndServe(*address, promhttp.InstrumentHandlerCounter(requests, r)))
}

func authorize(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if _, err := jwt.Parse(token, func(*jwt.Token) (any, error) { return key, nil }, jwt.WithValidMethods([]string{"HS256"})); err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
