package snippets

import (
	"io"
	"net/http"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/poolio"
)

func _(buf *poolio.Buffer, client *http.Client, url string) error {
	length := buf.Len()
	request, err := http.NewRequest(http.MethodPost, url, buf.Detach())
	if err != nil {
		return err
	}
	request.ContentLength = int64(length)
	reply, err := client.Do(request)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

func _() {
	var secrets = repool.Slices[byte]{Name: "poolio/secrets", Wipe: true, Budget: repool.NewBudget(8 << 20)}

	buf := poolio.Buffer{Pool: &secrets}
	defer buf.Reset()
}

func _(w io.Writer, s string) {
	var buf poolio.Buffer
	defer buf.Reset()

	buf.WriteString(s)
	buf.WriteTo(w)
}
