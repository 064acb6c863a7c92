//go:build go1.26

package poolio_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/poolio"
)

func ExampleBuffer() {
	var buf poolio.Buffer
	defer buf.Reset()

	fmt.Fprintf(&buf, "%d items\n", 3)
	if _, err := buf.WriteTo(os.Stdout); err != nil {
		log.Print(err)
	}
	// Output: 3 items
}

func ExampleBuffer_secrets() {
	secrets := &repool.Slices[byte]{Name: "poolio/secrets", Wipe: true, Budget: repool.NewBudget(1 << 20)}

	buf := poolio.Buffer{Pool: secrets}
	fmt.Fprint(&buf, "a password")
	buf.Reset() // zeroes the block
	fmt.Println(secrets.Stats().Puts)
	// Output: 1
}

func ExampleBuffer_Detach() {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = poolio.Copy(os.Stdout, r.Body)
	}))
	defer server.Close()

	var buf poolio.Buffer
	if err := json.NewEncoder(&buf).Encode([]string{"tea", "milk"}); err != nil {
		log.Panic(err)
	}
	length := buf.Len()
	request, err := http.NewRequest(http.MethodPost, server.URL, buf.Detach())
	if err != nil {
		log.Panic(err)
	}
	request.ContentLength = int64(length)
	reply, err := server.Client().Do(request) // closes the body, now or later
	if err != nil {
		log.Panic(err)
	}
	_ = reply.Body.Close()
	// Output: ["tea","milk"]
}

func ExampleReadAll() {
	all, err := poolio.ReadAll(strings.NewReader("yours to keep"))
	fmt.Println(string(all), err)
	// Output: yours to keep <nil>
}
