package contracts

import (
	"bytes"
	"net/http"

	"github.com/repool-go/repool/poolio"
)

func bufferAsBody(client *http.Client, url string) {
	var buf poolio.Buffer
	defer buf.Reset()
	http.NewRequest("POST", url, &buf)   // want `use httpreq.New`
	client.Post(url, "text/plain", &buf) // want `use httpreq.New`
	http.NewRequest("POST", url, bytes.NewReader(buf.Bytes()))
	http.Post(url, "text/plain", buf.Detach())
}
