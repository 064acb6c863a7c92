package main

import (
	"testing"

	"github.com/repool-go/repool/examples/internal/rig"
	"github.com/repool-go/repool/examples/internal/rig/rigtest"
)

func TestMain(m *testing.M) {
	rigtest.ServeIfChild(start, func(s setup) (rig.Service, error) { return s.startWith(new(rigtest.Shared)) })
	m.Run()
}

func TestReport(t *testing.T) {
	rigtest.Reports(t, run, nil, "Queue/buffer=8192/impl=none", "Queue/buffer=131072/impl=sync", "Queue/buffer=sized/impl=repool")
}

// The bug shows once two messages overlap, which ends the run.
func TestPoolBugFailsTheRun(t *testing.T) {
	rigtest.CatchesBug(t, run, "-rate", "20000", "-duration", "5s")
}
