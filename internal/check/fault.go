//go:build go1.26

package check

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// A Fault is a misuse of a pool.
type Fault struct{ text string }

func (f *Fault) Error() string { return f.text }

// Report hands f to the innermost Session, or else panics with it. A nil Fault is
// no fault. The caller must hold no lock of a pool's.
func (f *Fault) Report() {
	if f == nil {
		return
	}
	mu.Lock()
	defer mu.Unlock()
	s := innermost()
	if s == nil {
		panic(f)
	}
	s.report(f) // under the lock, so never after the Session's end
}

func secondPut(first, second *idleValue) *Fault {
	what := "a value was Put twice"
	if first.start != second.start {
		what = "a slice was Put that overlaps an idle one"
	}
	firstPut := "first Put"
	if first.pool != second.pool {
		firstPut += ", into " + first.pool.Label
	}
	return &Fault{fmt.Sprintf("repool: double-put: %s: %s\n", second.pool.Label, what) +
		first.get.format("Get") + first.put.format(firstPut) + second.put.format("second Put")}
}

func writeAfterPut(r *idleValue) *Fault {
	return &Fault{fmt.Sprintf("repool: use-after-put: %s: a value was written after its Put\n", r.pool.Label) +
		r.get.format("Get") + r.put.format("Put")}
}

// A trace is a call stack.
type trace []uintptr

func callers() trace {
	var pcs [32]uintptr
	return slices.Clone(pcs[:runtime.Callers(3, pcs[:])])
}

// format prints t as a panic would, from the user's call of the library on.
func (t trace) format(title string) string {
	if t == nil {
		return "\n" + title + ": not seen\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\n%s:\n", title)
	for _, f := range userFrames(t) {
		fmt.Fprintf(&b, "%s\n\t%s:%d\n", f.Function, f.File, f.Line)
	}
	return b.String()
}

func userFrames(t trace) (frames []runtime.Frame) {
	for all, more := runtime.CallersFrames(t), true; more; {
		var f runtime.Frame
		f, more = all.Next()
		frames = append(frames, f)
	}
	const module = "github.com/repool-go/repool"
	isGet := func(i int) bool {
		name := frames[min(i, len(frames)-1)].Function
		return name == module+".(*Pool[...]).Get" || name == module+".(*Local[...]).Get"
	}
	for len(frames) > 1 {
		// What inline calls is the library's, though it is named after the user's function.
		// So are the two function literals in Get.
		name, caller := frames[0].Function, frames[1].Function
		ours := strings.HasPrefix(name, module+".") || strings.HasPrefix(name, module+"/internal/")
		if !ours && caller != module+".inline[...]" && !isGet(1) && !isGet(2) {
			break
		}
		frames = frames[1:]
	}
	return frames
}
