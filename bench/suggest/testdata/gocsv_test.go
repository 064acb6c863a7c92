package gocsv_test

import (
	"fmt"
	"testing"

	"github.com/gocarina/gocsv"
)

// A table of 200 rows is written and read back.
func BenchmarkOrdinaryUse(b *testing.B) {
	type client struct {
		ID      int     `csv:"id"`
		Name    string  `csv:"name"`
		City    string  `csv:"city"`
		Balance float64 `csv:"balance"`
	}
	var clients []client
	for i := 0; i < 200; i++ {
		clients = append(clients, client{i, fmt.Sprint("client ", i), "Lisbon", float64(i) * 1.25})
	}
	for i := 0; i < b.N; i++ {
		text, err := gocsv.MarshalBytes(&clients)
		var read []client
		if err == nil {
			err = gocsv.UnmarshalBytes(text, &read)
		}
		if err != nil || len(read) != len(clients) {
			b.Fatal(err)
		}
	}
}
