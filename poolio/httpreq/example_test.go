//go:build go1.26

package httpreq_test

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/repool-go/repool/poolio"
	"github.com/repool-go/repool/poolio/httpreq"
)

func ExampleNew() {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = poolio.Copy(os.Stdout, r.Body)
	}))
	defer server.Close()

	var buf poolio.Buffer
	defer buf.Reset()
	if err := json.NewEncoder(&buf).Encode([]string{"tea", "milk"}); err != nil {
		log.Panic(err)
	}
	request, release, err := httpreq.New(context.Background(), http.MethodPost, server.URL, &buf)
	if err != nil {
		log.Panic(err)
	}
	defer release()
	reply, err := server.Client().Do(request)
	if err != nil {
		log.Panic(err)
	}
	_ = reply.Body.Close()
	// Output: ["tea","milk"]
}
