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

func start(cmd *exec.Cmd, _ bool) (job, error) { return job{}, cmd.Start() }
func (job) forward(os.Signal)                  {}
func (job) finish(bool)                        {}

func shell(script string) *exec.Cmd { return exec.Command("cmd", "/C", script) }

// interrupt ends a server's processes, since there is no signal to ask them with.
func interrupt(_ chan<- os.Signal, pids []int) {
	for _, pid := range pids {
		if p, err := os.FindProcess(pid); err == nil {
			_ = p.Kill() // it may have just ended
		}
	}
}
