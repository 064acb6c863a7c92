// Package contracts has the faults that only the standard library's promises show.
package contracts

import (
	"bufio"
	"bytes"
	"context"
	"crypto/x509"
	"hash"
	"io"
	"net/http"
	"sync"

	"shapes/lend"
)

var readers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

func responseOutlivesReader(conn io.Reader) (*http.Response, error) {
	br := readers.Get().(*bufio.Reader)
	defer readers.Put(br)
	br.Reset(conn)
	return http.ReadResponse(br, nil) // want `escaping-alias: pooled memory is returned`
}

func bodyReadLate(br *bufio.Reader) (string, []byte) {
	req, _ := http.ReadRequest(br)
	readers.Put(br)
	method := req.Method
	body, _ := io.ReadAll(req.Body) // want `use-after-put`
	return method, body
}

func relayedLate(br *bufio.Reader, w io.Writer) {
	resp, _ := http.ReadResponse(br, nil)
	readers.Put(br)
	resp.Write(w) // want `use-after-put`
}

func bodyReplaced(br *bufio.Reader, text []byte) *http.Response {
	defer readers.Put(br)
	resp, _ := http.ReadResponse(br, nil)
	resp.Body = io.NopCloser(bytes.NewReader(text))
	return resp
}

func bodyClosed(br *bufio.Reader) *http.Response {
	defer readers.Put(br)
	resp, _ := http.ReadResponse(br, nil)
	resp.Body.Close()
	return resp
}

func certificate() (*x509.Certificate, error) {
	b := lend.Get()
	defer lend.Put(b)
	return x509.ParseCertificate(b.Bytes()) // want `escaping-alias`
}

func joined(rest io.Reader) io.Reader {
	b := lend.Get()
	defer lend.Put(b)
	return io.MultiReader(b, rest) // want `escaping-alias`
}

func summed(h hash.Hash) (shared, own []byte) {
	b := lend.Get()
	defer lend.Put(b)
	own = h.Sum(nil)
	return h.Sum(b.AvailableBuffer()), own // want `escaping-alias`
}

func putAfterAnError(url string) error {
	b := lend.Get()
	defer lend.Put(b)
	resp, err := http.Post(url, "", b) // want `escaping-alias: pooled memory is the body of a request`
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func putBeforeResponseIsClosed(ctx context.Context, client *http.Client, url string) (*http.Response, error) {
	b := lend.Get()
	req, _ := http.NewRequest("PUT", url, bytes.NewReader(b.Bytes()))
	resp, err := client.Do(req.WithContext(ctx)) // want `escaping-alias: .* body of a request`
	if err != nil {
		return nil, err
	}
	lend.Put(b)
	return resp, nil
}

func putAfterAnyResponse(client *http.Client, url string) error {
	b := lend.Get()
	resp, err := client.Post(url, "", b) // want `escaping-alias: .* body of a request`
	if err != nil {
		return err
	}
	defer lend.Put(b)
	return resp.Body.Close()
}

func putOnlyIfAccepted(client *http.Client, url string) {
	b := lend.Get()
	if resp, err := client.Post(url, "", b); err == nil {
		if resp.Body.Close(); resp.StatusCode/100 == 2 {
			lend.Put(b)
		}
	}
}

func post(url string, body []byte) (status int, err error) {
	resp, err := http.Post(url, "", bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

func putIfHelperWasAccepted(url string) {
	b := lend.Get()
	if status, _ := post(url, b.Bytes()); status == http.StatusOK {
		lend.Put(b)
	}
}

func putIfHelperWasAnswered(client doer, url string) {
	b := lend.Get()
	req, _ := http.NewRequest("PUT", url, b)
	if do(client, req) == nil { // want `escaping-alias: .* body of a request`
		lend.Put(b)
	}
}

type doer interface {
	Do(*http.Request) (*http.Response, error)
}

func do(client doer, req *http.Request) error {
	resp, err := client.Do(req)
	if err == nil {
		resp.Body.Close()
	}
	return err
}

func throughHelper(client doer, req *http.Request) error {
	b := lend.Get()
	defer lend.Put(b)
	req.Body = io.NopCloser(b)
	defer func() { req.Body = nil }()
	return do(client, req) // want `escaping-alias: .* body of a request`
}

func copySent(client doer, url string) error {
	b := lend.Get()
	defer lend.Put(b)
	req, _ := http.NewRequest("PUT", url, bytes.NewReader(bytes.Clone(b.Bytes())))
	return do(client, req)
}

// A gate lets the transport read only until it is closed.
type gate struct {
	io.Reader
	shut func()
}

func (g *gate) Close() error {
	g.shut()
	return nil
}

func bodyWithItsOwnClose(client doer, url string, shut func()) error {
	b := lend.Get()
	defer lend.Put(b)
	body := &gate{b, shut}
	defer body.Close()
	req, _ := http.NewRequest("PUT", url, body)
	return do(client, req)
}
