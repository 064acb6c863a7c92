package resty_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-resty/resty/v2"
)

type canned string

func (c canned) RoundTrip(r *http.Request) (*http.Response, error) {
	_, _ = io.Copy(io.Discard, r.Body)
	return &http.Response{StatusCode: 200, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(string(c))), Request: r}, r.Body.Close()
}

// A JSON request gets a JSON reply of 6 KB, from a transport in memory.
func BenchmarkOrdinaryUse(b *testing.B) {
	client := resty.New().SetTransport(canned("[" + strings.Repeat(`{"id": 17, "name": "a name of an ordinary length", "on": true},`, 99) + `{"id": 1}]`))
	for i := 0; i < b.N; i++ {
		var items []struct {
			ID   int
			Name string
		}
		_, err := client.R().SetQueryParam("page", "2").SetBody(map[string]string{"filter": "new"}).SetResult(&items).Post("http://127.0.0.1/items")
		if err != nil || len(items) != 100 {
			b.Fatal(err)
		}
	}
}
