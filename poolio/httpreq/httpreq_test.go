//go:build go1.26

package httpreq

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/poolio"
)

func noise(size int) []byte {
	p := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(p)
	return p
}

func post(t *testing.T, url string, data []byte, pool *repool.Slices[byte]) (*http.Request, func()) {
	t.Helper()
	buf := poolio.Buffer{Pool: pool}
	_, _ = buf.Write(append([]byte("-"), data...))
	_, _ = buf.ReadByte() // no part of the body
	request, release, err := New(t.Context(), http.MethodPost, url, &buf)
	if err != nil || buf.Len() != 0 {
		t.Fatalf("%d bytes are left (%v)", buf.Len(), err)
	}
	return request, release
}

func TestRedirectsGetTheWholeBodyWithItsLength(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/":
				http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
			case "/moved":
				http.Redirect(w, r, "/echo", http.StatusPermanentRedirect)
			default:
				got, _ := io.ReadAll(r.Body)
				w.Header().Set("Declared", strconv.FormatInt(r.ContentLength, 10))
				_, _ = w.Write(got)
			}
		}))
		server.EnableHTTP2 = http2
		server.StartTLS()
		defer server.Close()
		for _, size := range []int{0, 10, 100 << 10} {
			request, release := post(t, server.URL, noise(size), nil)
			reply, err := server.Client().Do(request)
			if release(); err != nil {
				t.Fatal(err)
			}
			got, _ := io.ReadAll(reply.Body)
			_ = reply.Body.Close()
			if declared := reply.Header.Get("Declared"); !bytes.Equal(got, noise(size)) || declared != strconv.Itoa(size) {
				t.Errorf("%s: %s, with %d of %d bytes and a length of %q", reply.Proto, reply.Status, len(got), size, declared)
			}
		}
	}
}

func TestBlocksStayUntilReleaseAndTheLastClose(t *testing.T) {
	pool, data := &repool.Slices[byte]{Wipe: true}, noise(200<<10)
	request, release := post(t, "/", data, pool)
	_ = request.Body.Close()
	_ = request.Body.Close()
	second, err := request.GetBody()
	if err != nil {
		t.Fatal(err)
	}
	release()
	release()
	if err := iotest.TestReader(second, data); err != nil || pool.Stats().Puts != 0 {
		t.Errorf("%d blocks went back early (%.100v)", pool.Stats().Puts, err)
	}
	_ = second.Close()
	if s := pool.Stats(); s.Puts != s.Gets {
		t.Errorf("%d of %d blocks are back", s.Puts, s.Gets)
	}
	if _, err := request.GetBody(); !errors.Is(err, errReleased) {
		t.Errorf("GetBody after release: %v", err)
	}
}

func TestBodyCanBeClosedDuringReads(t *testing.T) {
	pool, data := &repool.Slices[byte]{Wipe: true}, noise(200<<10)
	for range 100 {
		request, release := post(t, "/", data, pool)
		var wg sync.WaitGroup
		wg.Go(func() {
			got, err := io.ReadAll(request.Body)
			if !bytes.HasPrefix(data, got) || len(got) < len(data) && !errors.Is(err, errClosed) {
				t.Errorf("read %d bytes, with error %v", len(got), err)
			}
		})
		wg.Go(func() { _ = request.Body.Close() })
		wg.Go(release)
		wg.Wait()
	}
}

func TestBadRequestLeavesTheBuffer(t *testing.T) {
	var buf poolio.Buffer
	_, _ = buf.WriteString("text")
	_, release, err := New(t.Context(), "no method", "/", &buf)
	if release(); err == nil || buf.String() != "text" {
		t.Errorf("the Buffer holds %q (%v)", buf.String(), err)
	}
}
