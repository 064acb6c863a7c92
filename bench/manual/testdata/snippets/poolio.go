package snippets

import (
	"context"
	"net/http"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/poolio"
	"github.com/repool-go/repool/poolio/httpreq"
)

func _(ctx context.Context, client *http.Client, url string) error {
	var buf poolio.Buffer
	request, release, err := httpreq.New(ctx, http.MethodPost, url, &buf)
	if err != nil {
		return err
	}
	defer release()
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
