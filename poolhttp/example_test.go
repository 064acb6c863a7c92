//go:build go1.26

package poolhttp_test

import (
	"encoding/json"
	"expvar"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/repool-go/repool/poolhttp"
)

func ExampleHandler() {
	mux := http.NewServeMux()
	mux.Handle("/debug/pools", poolhttp.Handler())

	for _, path := range []string{"/debug/pools", "/debug/pools?format=json"} {
		reply := httptest.NewRecorder()
		mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		fmt.Println(reply.Header().Get("Content-Type"))
	}
	// Output:
	// text/html; charset=utf-8
	// application/json
}

func ExampleVar() {
	expvar.Publish("repool", poolhttp.Var())

	var data struct{ Version int }
	if err := json.Unmarshal([]byte(expvar.Get("repool").String()), &data); err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Version)
	// Output: 1
}
