package loadtest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// The two processes speak JSON, on the child's standard input and output. The
// parent sends a set-up, and gets an address. Then each query gets a reading.
// The child exits when its input ends, which it does however the parent dies.
const childVariable = "REPOOL_EXAMPLE_CHILD"

type query struct {
	Cycles int // of the collector, to bring about with garbage before the reading
}

// A reading is a process's totals so far.
type reading struct {
	measure.Usage
	systemUsage
	Gets, Misses uint64
}

// systemUsage is what the operating system knows of a process.
type systemUsage struct {
	CPU     time.Duration
	PeakRSS int64
	RSS     int64 // 0 if it is not known
}

// A Service is running, and stays so until its process exits.
type Service struct {
	Addr  string
	Stats func() repool.Stats // of the pool that is being measured
}

// StatsOf returns the Stats of a named pool that is not the service's own.
func StatsOf(name string) repool.Stats {
	for _, s := range repool.All() {
		if s.Name == name {
			return s
		}
	}
	return repool.Stats{}
}

// ServeIfChild returns at once, unless this process was started to be the
// service. Then it calls start with the set-up of a [Process], and never returns.
func ServeIfChild[S any](start func(measure.Impl, S) (Service, error)) {
	if os.Getenv(childVariable) == "" {
		return
	}
	signal.Ignore(os.Interrupt) // the parent decides when to stop
	if err := serve(start); err != nil {
		Fatal(err)
	}
	os.Exit(0)
}

// Fatal ends the service's process, and so the run.
func Fatal(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

type order[S any] struct {
	Impl  measure.Impl
	Setup S
}

func serve[S any](start func(measure.Impl, S) (Service, error)) error {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var o order[S]
	if err := in.Decode(&o); err != nil {
		return err
	}
	service, err := start(o.Impl, o.Setup)
	if err != nil {
		return fmt.Errorf("starting: %w", err)
	}
	if err := out.Encode(service.Addr); err != nil {
		return err
	}
	for in.More() {
		var q query
		if err := in.Decode(&q); err != nil {
			return err
		}
		for range q.Cycles {
			fillHeap()
		}
		stats := service.Stats()
		r := reading{Usage: measure.ReadUsage(), Gets: stats.Gets, Misses: stats.Misses}
		if r.systemUsage, err = readSystemUsage(); err != nil {
			return err
		}
		if err := out.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

// Listen runs serve on a free port of the loopback interface.
func Listen(serve func(net.Listener) error, stats func() repool.Stats) (Service, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return Service{}, err
	}
	go func() { Fatal(serve(l)) }()
	return Service{l.Addr().String(), stats}, nil
}

// ListenHTTP is Listen for a handler.
func ListenHTTP(h http.Handler, stats func() repool.Stats) (Service, error) {
	return Listen((&http.Server{Handler: h}).Serve, stats)
}
