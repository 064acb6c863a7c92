// This file joins a package of the standard library, beside a probe. It is the
// server's half of launch.Load.

package graft

import (
	"internal/runtime/exithook"
	"internal/strconv"
	"os"
	"time"
)

// repoolAwaitStop calls save when the load has ended, if there is a load. Many
// servers die of a signal, and would save nothing then.
func repoolAwaitStop(save func()) {
	dir := os.Getenv("REPOOL_LOAD")
	if dir == "" {
		return
	}
	running, stop := dir+"/"+strconv.Itoa(os.Getpid()), dir+"/stop"
	if os.WriteFile(running, nil, 0o666) != nil {
		return
	}
	finish := func() {
		save()
		_ = os.Remove(running)
	}
	exithook.Add(exithook.Hook{F: finish, RunOnFailure: true})
	go func() {
		for _, err := os.Stat(stop); err != nil; _, err = os.Stat(stop) {
			time.Sleep(50 * time.Millisecond)
		}
		finish()
	}()
}
