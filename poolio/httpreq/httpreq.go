//go:build go1.26

// Package httpreq makes an HTTP request whose body is a [poolio.Buffer]. It is a
// package of its own so that poolio need not import net/http.
package httpreq

import (
	"context"
	"net/http"

	"github.com/repool-go/repool/poolio"
	"github.com/repool-go/repool/poolio/internal/detached"
)

// New is [http.NewRequestWithContext] with the unread bytes of buf as the body. It
// moves them, and leaves buf empty and usable. After an error, buf is as it was.
//
// The request has its length and a GetBody. So it is not sent in chunks, and net/http
// can send it again after a 307 or 308 redirect, or a broken connection.
//
// Call release when the request will not be sent again, which is usually when Do has
// returned. net/http may still be reading the body then, and that is safe: the blocks
// go back when it has closed the body too. After release, GetBody returns an error.
// If you forget release, the blocks are only garbage. It is never nil, and may be
// called more than once.
func New(ctx context.Context, method, url string, buf *poolio.Buffer) (request *http.Request, release func(), err error) {
	request, err = http.NewRequestWithContext(ctx, method, url, http.NoBody)
	if err != nil || buf.Len() == 0 {
		return request, func() {}, err
	}
	request.ContentLength = int64(buf.Len())
	c := newContent(buf.Detach().(detached.Body))
	request.GetBody = c.open
	request.Body, _ = c.open() // it fails only after release
	return request, c.release, nil
}
