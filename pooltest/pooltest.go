//go:build go1.26

// Package pooltest finds misuse of repool's pools in tests.
package pooltest

import (
	"testing"
	"time"

	"github.com/repool-go/repool/internal/check"
)

// Check turns the checked mode on, for every pool, until the test and its cleanups
// end. Call it first. The test then fails, with the stacks of the Get and the Put,
// if a value is Put twice or written after its Put. It also fails, with the stack
// of the Get, if a value that was taken has not been put back a second after the
// test's end. Pools named "poolio" or "grpc", alone or before a slash, are exempt
// from that: what they do not get back is only garbage.
//
// Only pointers, slices, maps and channels are checked. Pools hold values back in
// the checked mode, so the test must not depend on reuse or count allocations. A
// Local that was made earlier is checked only once it has run empty.
//
// Pools are shared by the whole process, so a test that calls Check cannot be
// parallel.
func Check(t testing.TB) {
	t.Helper()
	t.Setenv("REPOOL_CHECK", "1") // refuses a parallel test, and covers child processes
	session := check.Begin(func(fault *check.Fault) { t.Error(fault) })
	t.Cleanup(func() {
		// A server, say, may Put its buffer just after the test has its reply.
		for pause := time.Millisecond; pause < time.Second && len(session.Leaks()) > 0; pause *= 2 {
			time.Sleep(pause)
		}
		session.End()
	})
}
