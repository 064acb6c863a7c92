package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/repool-go/repool/poolhttp"
)

type object = map[string]any

// replay serves the page with a history that is made up: one reply for each call of
// next, as fast as the page will ask.
func replay(t *testing.T, b *browser, replies int, next func(i int) (seconds, goroutines int, pool object)) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("format") != "json" {
			poolhttp.Handler().ServeHTTP(w, r)
			return
		}
		i := int(asked.Add(1)) - 1
		if i >= replies {
			http.Error(w, "the end", http.StatusGone)
			return
		}
		var snapshot object
		_ = json.Unmarshal([]byte(poolhttp.Var().String()), &snapshot)
		seconds, goroutines, pool := next(i)
		pool["name"], pool["budget"], pool["idle_per_processor"] = "made up", nil, []int{0}
		for _, key := range []string{"gets", "misses", "made", "puts", "rejected", "dropped", "evicted", "in_use", "idle", "idle_bytes", "max_idle"} {
			if pool[key] == nil {
				pool[key] = 0
			}
		}
		snapshot["uptime_seconds"], snapshot["pools"] = seconds, []object{pool}
		snapshot["runtime"].(object)["goroutines"] = goroutines
		_ = json.NewEncoder(w).Encode(snapshot)
	}))
	t.Cleanup(server.Close)
	b.do(t, chromedp.Navigate(server.URL))
	b.await(t, `(window.later ??= setTimeout, window.setTimeout = f => later(f, 1), !gone.hidden)`)
}

func TestPageReadsHistories(t *testing.T) {
	b := startBrowser(t)
	diagnosis, getsPerSecond := `document.querySelector(".diagnosis").textContent`, `document.querySelectorAll("article b")[1].textContent`

	for goroutinesEach, want := range map[int]string{0: "Values are taken and not returned", 1: "$"} {
		t.Run(fmt.Sprint("more in use, with goroutines for each: ", goroutinesEach), func(t *testing.T) {
			replay(t, b, 15, func(i int) (int, int, object) {
				return i, 10 + 4*i*goroutinesEach, object{"gets": 4 * i, "in_use": 4 * i}
			})
			b.await(t, `/^%s/.test(%s)`, want, diagnosis)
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
			b.await(t, `%s === %q`, getsPerSecond, want)
		})
	}
}
