package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/repool-go/repool/examples/internal/browser"
	"github.com/repool-go/repool/poolhttp"
)

type object = map[string]any

// replay serves the page with a history that is made up: one reply for each call of
// next, as fast as the page will ask. A pool's "started" and "limit_bytes" go to the
// snapshot and to its Budget.
func replay(t *testing.T, b *browser.Tab, replies int, next func(i int) (seconds, goroutines int, pool object)) {
	replayUntil(t, b, replies, next, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "the end", http.StatusGone) })
}

func replayUntil(t *testing.T, b *browser.Tab, replies int, next func(i int) (seconds, goroutines int, pool object), end http.HandlerFunc) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("format") != "json" {
			poolhttp.Handler().ServeHTTP(w, r)
		} else if i := int(asked.Add(1)) - 1; i < replies {
			_ = json.NewEncoder(w).Encode(madeUp(next(i)))
		} else {
			end(w, r)
		}
	}))
	t.Cleanup(server.Close)
	b.Do(t, chromedp.Navigate(server.URL))
	b.Await(t, `(window.later ??= setTimeout, window.setTimeout = f => later(f, 1), !gone.hidden)`)
}

func madeUp(seconds, goroutines int, pool object) (snapshot object) {
	_ = json.Unmarshal([]byte(poolhttp.Var().String()), &snapshot)
	pool["name"], pool["budget"], pool["idle_per_processor"] = "made up", nil, []int{0}
	for _, key := range []string{"gets", "misses", "made", "puts", "rejected", "dropped", "evicted", "in_use", "idle", "idle_bytes", "max_idle"} {
		if pool[key] == nil {
			pool[key] = 0
		}
	}
	if limit := pool["limit_bytes"]; limit != 0 && limit != nil {
		pool["budget"], snapshot["budgets"] = 0, []object{{"limit_bytes": limit, "used_bytes": pool["idle_bytes"]}}
	}
	snapshot["started"], snapshot["uptime_seconds"], snapshot["pools"] = fmt.Sprint(pool["started"]), seconds, []object{pool}
	snapshot["runtime"].(object)["goroutines"] = goroutines
	return snapshot
}

func TestPageReadsHistories(t *testing.T) {
	b := browser.Start(t)
	diagnosis, getsPerSecond := `document.querySelector(".diagnosis").textContent`, `document.querySelectorAll("article b")[1].textContent`

	for goroutinesEach, want := range map[int]string{0: "Values are taken and not returned", 1: "$"} {
		t.Run(fmt.Sprint("more in use, with goroutines for each: ", goroutinesEach), func(t *testing.T) {
			replay(t, b, 15, func(i int) (int, int, object) {
				return i, 10 + 4*i*goroutinesEach, object{"gets": 4 * i, "in_use": 4 * i}
			})
			b.Await(t, `/^%s/.test(%s)`, want, diagnosis)
		})
	}

	t.Run("a load that climbs over kept-alive connections", func(t *testing.T) {
		replay(t, b, 15, func(i int) (int, int, object) { return i, 200, object{"gets": 500 * i * i, "in_use": 40 * i} })
		b.Await(t, `%s === ""`, diagnosis)
	})

	for _, c := range []struct {
		maxIdle, budget int
		want            string
	}{{4, 0, "MaxIdle"}, {0, 4096, "the Budget"}, {4, 1 << 20, "MaxIdle"}, {400, 4096, "the Budget"}} {
		t.Run(fmt.Sprintf("MaxIdle %d and a Budget of %d", c.maxIdle, c.budget), func(t *testing.T) {
			replay(t, b, 2, func(i int) (int, int, object) {
				return i, 10, object{"gets": 100 * i, "misses": 50 * i, "dropped": 50 * i, "idle": 4, "idle_bytes": 4096, "max_idle": c.maxIdle, "limit_bytes": c.budget}
			})
			b.Await(t, `%s.endsWith("Raise %s.")`, diagnosis, c.want)
		})
	}

	for _, restartAt := range []int{2, 9} {
		t.Run(fmt.Sprint("a restart between two polls, at ", restartAt), func(t *testing.T) {
			replay(t, b, 4, func(i int) (int, int, object) { return i % restartAt, 10, object{"started": i / restartAt} })
			b.Await(t, `restarted.checkVisibility() === %t`, restartAt < 4)
			b.Resize(t, 360, "light")
			b.Screenshot(t, fmt.Sprint("restart-", restartAt))
		})
	}

	for name, proxy := range map[string]http.HandlerFunc{
		"a login page": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><form>") },
		"a redirect":   func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"a refusal":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
	} {
		t.Run("a proxy answers with "+name, func(t *testing.T) {
			replayUntil(t, b, 0, nil, proxy)
			b.Await(t, `gone.textContent.includes("Reload the page to sign in")`)
		})
	}

	// There are 1,000 Gets a second until a gap of 20 seconds ends, and then 5.
	for after, want := range map[int]string{1: "–", 3: "5"} {
		t.Run(fmt.Sprint("replies after a gap: ", after), func(t *testing.T) {
			replay(t, b, 5+after, func(i int) (int, int, object) {
				if i < 5 {
					return i, 10, object{"gets": 1000 * i}
				}
				return 20 + i, 10, object{"gets": 25_000 + 5*(i-5)}
			})
			b.Await(t, `%s === %q`, getsPerSecond, want)
		})
	}
}
