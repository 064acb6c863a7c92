//go:build go1.26

// Package poolhttp shows a program's named pools: as a live page, as JSON, and in
// expvar. Importing it registers nothing.
//
// It reads [repool.All] and runtime/metrics when it is asked, and at no other
// time. That does not stop the world, and adds nothing to Get or Put.
package poolhttp

import (
	"fmt"
	"net/http"
)

// Handler returns a handler that serves the page at whatever path it is mounted
// on, and the page's data at that path with ?format=json.
//
// It changes nothing, but has no access control: serve it where you would serve
// net/http/pprof.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		h.Set("Allow", "GET, HEAD")
		http.Error(w, "poolhttp: read-only", http.StatusMethodNotAllowed)
		return
	}
	h.Set("Cache-Control", "no-store")
	h.Set("Content-Security-Policy", page().policy)
	h.Set("X-Content-Type-Options", "nosniff")
	switch r.URL.Query().Get("format") {
	case "":
		h.Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, page().html)
	case "json":
		h.Set("Content-Type", "application/json")
		fmt.Fprintln(w, takeSnapshot())
	default:
		http.Error(w, "poolhttp: the only format is json", http.StatusBadRequest)
	}
}

// Var returns an [expvar.Var] whose value is the JSON that [Handler] serves:
//
//	expvar.Publish("repool", poolhttp.Var())
//
// The call to Publish is yours because importing expvar registers /debug/vars.
func Var() fmt.Stringer { return liveVar{} }

type liveVar struct{}

func (liveVar) String() string { return takeSnapshot().String() }
