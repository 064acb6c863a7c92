package loadtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// The service answers with a request's path, and allocates as much as it is told.
func TestMain(m *testing.M) {
	ServeIfChild(func(_ measure.Impl, waste int) (Service, error) {
		var pool repool.Slices[byte]
		return ListenHTTP(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/crash" {
				Fatal(errors.New("out of cheese"))
			}
			clear(pool.Get(waste)) //repool:ignore never-put every Get is to miss
			fmt.Fprint(w, r.URL.Path)
		}), pool.Stats)
	})
	m.Run()
}

func paths(path func(id int) string) Load {
	return HTTP{Path: path, Want: func(id int) []byte { return []byte(path(id)) }}.At(1000, 0)
}

func numbered(id int) string { return "/" + strconv.Itoa(id) }

func measureOnce(ctx context.Context, waste int, load Load, d time.Duration) (*measure.Entrant, error) {
	entrants := Process[int]{Setup: waste, Env: []string{"GORACE=atexit_sleep_ms=0"}}.Entrants(load, measure.Repool)
	e := &measure.Experiment{Remote: true, Groups: []*measure.Group{{Trials: []*measure.Trial{{Entrants: entrants}}}}}
	return entrants[0], measure.Run(ctx, e, measure.Effort{Rounds: 1, Script: d}, func(int, int) {})
}

func TestSampleIsOfTheService(t *testing.T) {
	const waste = 256 << 10
	e, err := measureOnce(t.Context(), waste, paths(numbered), 50*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	s := e.Samples[0]
	if bytes := s.Values[measure.Bytes]; s.Ops != 50 || bytes < waste || bytes > 2*waste || s.Values[measure.Reuse] != 0 {
		t.Errorf("got %+v, want 50 requests that each allocate %d bytes", s, waste)
	}
}

func TestCrashIsExplained(t *testing.T) {
	_, err := measureOnce(t.Context(), 0, paths(func(int) string { return "/crash" }), time.Second)
	if err == nil || !strings.Contains(err.Error(), "out of cheese") {
		t.Errorf("got %v, want the service's last words", err)
	}
}

func TestInterruptEndsASample(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	load := paths(func(id int) string {
		if id == 20 {
			cancel()
		}
		return numbered(id)
	})
	if _, err := measureOnce(ctx, 0, load, 20*time.Minute); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

// A parent that is killed can do nothing but have its pipes closed.
func TestServiceEndsWithItsInput(t *testing.T) {
	c, err := spawn(t.Context(), "", []string{"GORACE=atexit_sleep_ms=0"})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(ask(c, order[int]{}, &c.addr), c.stdin.Close(), c.cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	if host, _, _ := net.SplitHostPort(c.addr); host != "127.0.0.1" {
		t.Errorf("it listened on %s", c.addr)
	}
}

func TestTimeTaken(t *testing.T) {
	const latency = time.Minute
	for lag, want := range map[time.Duration]time.Duration{0: 10 * time.Second, time.Second: 19 * time.Second} {
		trips := make([]Trip, 10)
		for i := range trips {
			due := time.Unix(int64(i), 0)
			trips[i] = Trip{due, due.Add(latency + time.Duration(i)*lag)}
		}
		if got := timeTaken(trips, latency); got != want {
			t.Errorf("falling behind by %v a request: got %v, want %v", lag, got, want)
		}
	}
}
