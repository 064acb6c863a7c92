// Compress is a small service to copy from. It answers a POST with the body in
// gzip, and shows its pools on a second address, which is not for the public.
//
//	curl --data-binary @go.mod localhost:8080 | gunzip
//
// The live page is at http://localhost:6060/debug/pools, and Prometheus can scrape
// http://localhost:6060/metrics.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`address` of the service")
	adminAddr := flag.String("admin", "127.0.0.1:6060", "`address` of /debug/pools and /metrics")
	flag.Parse()

	public, admin := listen(*addr), listen(*adminAddr)
	log.Printf("POST to http://%s/, and watch http://%s/debug/pools", public.Addr(), admin.Addr())

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, public, admin); err != nil {
		log.Fatal(err)
	}
}

func listen(addr string) net.Listener {
	l, err := net.Listen("tcp", addr)
	if err != nil {
		log.Fatal(err)
	}
	return l
}

// run serves until ctx ends or a listener fails, and then lets requests finish.
func run(ctx context.Context, public, admin net.Listener) error {
	failed := make(chan error, 2)
	start := func(l net.Listener, h http.Handler) *http.Server {
		s := &http.Server{Handler: h, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute}
		go func() { failed <- s.Serve(l) }()
		return s
	}
	service, monitor := start(public, serviceRoutes()), start(admin, adminRoutes())

	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	return errors.Join(err, service.Shutdown(grace), monitor.Close())
}
