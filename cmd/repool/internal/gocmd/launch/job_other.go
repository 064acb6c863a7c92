//go:build !unix

package launch

import (
	"os"
	"os/exec"
)

var (
	stopSignals  = []os.Signal{os.Interrupt}
	otherSignals []os.Signal
)

// A job shares our console, which interrupts every process on it.
type job struct{}

func start(cmd *exec.Cmd) (job, error) { return job{}, cmd.Start() }
func (job) forward(os.Signal)          {}
func (job) finish(bool)                {}
