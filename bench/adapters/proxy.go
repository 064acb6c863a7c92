package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
)

func proxyEcho(pool httputil.BufferPool) echo {
	// The message waits here, and is not sent as a body: net/http would copy that
	// with buffers of its own, which no BufferPool can save.
	var waiting [clients]chan []byte
	for i := range waiting {
		waiting[i] = make(chan []byte, 1)
	}
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		message := <-waiting[must(strconv.Atoi(r.URL.RawQuery))]
		w.Header().Set("Content-Length", strconv.Itoa(len(message)))
		_, _ = w.Write(message) // the client sees any failure
	}))
	transport := &http.Transport{MaxIdleConnsPerHost: clients}
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(backend.URL)))
	proxy.Transport, proxy.BufferPool = transport, pool
	front := httptest.NewServer(proxy)

	var replies [clients]bytes.Buffer
	return echo{
		send: func(client int, message []byte) ([]byte, error) {
			waiting[client] <- message
			reply, err := (&http.Client{Transport: transport}).Get(front.URL + "?" + strconv.Itoa(client))
			if err != nil {
				return nil, err
			}
			defer func() { _ = reply.Body.Close() }()
			replies[client].Reset()
			_, err = io.Copy(&replies[client], reply.Body)
			return replies[client].Bytes(), err
		},
		close: func() {
			transport.CloseIdleConnections()
			front.Close()
			backend.Close()
		},
	}
}
