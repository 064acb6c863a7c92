package main

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
)

// An order takes about 200 bytes of JSON.
type order struct {
	ID       int    `json:"id"`
	Customer int    `json:"customer_id"`
	Status   string `json:"status"`
	Product  string `json:"product"`
	Quantity int    `json:"quantity"`
	Cents    int    `json:"total_cents"`
	Currency string `json:"currency"`
	City     string `json:"shipping_city"`
	Created  int64  `json:"created_at"`
	Gift     bool   `json:"gift_wrapped"`
}

const (
	orderBytes = 200
	mostOrders = 5e6 / orderBytes
)

var (
	statuses = []string{"paid", "packed", "shipped", "delivered", "returned"}
	products = []string{"green tea, 100 g", "black tea, 250 g", "cast iron teapot", "paper filters", "tea strainer"}
	cities   = []string{"Lisbon", "Osaka", "Nairobi", "Montreal", "Wellington", "Krakow"}
)

// A query asks for some orders of one customer.
type query struct{ customer, count int }

// encode writes a JSON array. It encodes one order at a time, since encoding/json
// would keep a buffer as large as the whole array in a sync.Pool of its own.
func (q query) encode(w io.Writer) error {
	random, encoder := rand.New(rand.NewPCG(uint64(q.customer), 0)), json.NewEncoder(w)
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	o := new(order)
	_, _ = io.WriteString(w, "[") // w is a buffer
	for i := range q.count {
		if i > 0 {
			_, _ = io.WriteString(w, ",")
		}
		*o = order{
			1e6 + i, q.customer, pick(statuses), pick(products), 1 + random.IntN(5), random.IntN(1e5),
			"EUR", pick(cities), 1.7e9 + random.Int64N(1e7), random.IntN(10) == 0,
		}
		if err := encoder.Encode(o); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, "]")
	return err
}

// setHeaders takes it that every client accepts gzip.
func setHeaders(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Encoding", "gzip")
}

func routes(serve func(http.ResponseWriter, query)) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /customers/{id}/orders/{count}", func(w http.ResponseWriter, r *http.Request) {
		id, idErr := strconv.Atoi(r.PathValue("id"))
		count, countErr := strconv.Atoi(r.PathValue("count"))
		if idErr != nil || countErr != nil || count > mostOrders {
			http.NotFound(w, r)
			return
		}
		serve(w, query{id, count})
	})
	return mux
}
