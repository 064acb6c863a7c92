//go:build go1.26

package clock

import "time"

// Only tests call these.

// Tick ends a period early. It reports whether a timer was set for it.
func Tick(period time.Duration) bool {
	mu.Lock()
	g := groups[period]
	started := g != nil && g.timer != nil
	mu.Unlock()
	if started {
		g.tick()
	}
	return started
}
