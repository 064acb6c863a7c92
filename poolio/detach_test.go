//go:build go1.26

package poolio

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestDetachMovesTheBytes(t *testing.T) {
	wantAllBack(t)
	for _, size := range []int{0, 10, 100 << 10} {
		b := filled(text[:size])
		body := b.Detach()
		_, _ = b.WriteString("next")
		if got, err := io.ReadAll(body); err != nil || !bytes.Equal(got, text[:size]) || b.String() != "next" {
			t.Errorf("the body has %d of %d bytes (%v), and the Buffer %q", len(got), size, err, b)
		}
		b.Reset()
	}
}

func TestBodyCanBeClosedDuringReads(t *testing.T) {
	wantAllBack(t)
	for range 100 {
		body := filled(text[:200<<10]).Detach()
		var wg sync.WaitGroup
		wg.Go(func() {
			got, err := io.ReadAll(body)
			if !bytes.HasPrefix(text, got) || (len(got) < 200<<10 && !errors.Is(err, errClosed)) {
				t.Errorf("read %d bytes, with error %v", len(got), err)
			}
		})
		for range 2 {
			wg.Go(func() {
				_ = body.Close()
				filled(text[1 : 200<<10]).Reset()
			})
		}
		wg.Wait()
	}
}

// lateReads counts the reads of a body that come after its request has returned.
type lateReads struct {
	io.ReadCloser
	returned atomic.Bool
	count    *atomic.Int64
	closed   func()
}

func (b *lateReads) Read(p []byte) (int, error) {
	if b.returned.Load() {
		b.count.Add(1)
	}
	return b.ReadCloser.Read(p)
}

func (b *lateReads) Close() error {
	defer b.closed()
	return b.ReadCloser.Close()
}

func TestServerThatAnswersEarly(t *testing.T) {
	wantAllBack(t)
	const size = 16 << 20 // more than the sockets hold
	proceed, checked := make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		_ = control.Flush()
		<-proceed
		got, err := io.ReadAll(r.Body)
		if own := bytes.Count(got, []byte(r.URL.RawQuery)); err != nil || own != size {
			t.Errorf("%d of %d bytes are the request's own (%v)", own, len(got), err)
		}
		checked <- struct{}{}
	}))
	defer server.Close()
	server.Client().Timeout = time.Minute

	var late atomic.Int64
	var b Buffer
	for _, letter := range []string{"a", "b"} {
		_, _ = b.Write(bytes.Repeat([]byte(letter), size))
		closed := make(chan struct{})
		body := &lateReads{ReadCloser: b.Detach(), count: &late, closed: sync.OnceFunc(func() { close(closed) })}
		reply, err := server.Client().Post(server.URL+"?"+letter, "text/plain", body)
		must(t, err)
		body.returned.Store(true)

		// With a pooled bytes.Buffer, this would overwrite the body.
		b.Reset()
		_, _ = b.Write(bytes.Repeat([]byte("!"), size))
		b.Reset()

		proceed <- struct{}{}
		<-checked
		must(t, reply.Body.Close())
		<-closed
	}
	if late.Load() == 0 {
		t.Error("no body was read after its request had returned")
	}
}
