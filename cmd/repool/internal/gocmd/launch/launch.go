// Package launch runs a command in this process's stead: signals that are meant
// for the command reach it once, and this process lives to report on it.
package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// An Outcome is how a command ended.
type Outcome struct {
	Status      int  // as a shell gives it
	Interrupted bool // this process was asked to stop meanwhile
}

// An ExitError ends this process with the status of a command, which has said what went wrong.
type ExitError struct{ Status int }

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// Run runs cmd to its end. That it fails is not an error.
func Run(cmd *exec.Cmd) (Outcome, error) { return run(cmd, nil) }

// run is Run. With stops, cmd never gets the terminal, and it gets each signal
// that arrives there.
func run(cmd *exec.Cmd, stops <-chan os.Signal) (Outcome, error) {
	signals := make(chan os.Signal, 8)
	all := slices.Concat(stopSignals, otherSignals)
	for _, s := range all {
		if !signal.Ignored(s) { // as under nohup, which the command must inherit
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)

	job, err := start(cmd, stops != nil)
	if err != nil {
		return Outcome{}, err
	}
	signal.Notify(signals, all...) // the program may yet ask for one that was ignored
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()

	var outcome Outcome
	for {
		select {
		case s := <-signals:
			outcome.Interrupted = outcome.Interrupted || slices.Contains(stopSignals, s)
			job.forward(s)
		case s := <-stops:
			job.forward(s)
		case err := <-done:
			// Ctrl-C reaches the command and this process at once, and either may be first.
			if err != nil && !outcome.Interrupted && stops == nil {
				select {
				case s := <-signals:
					outcome.Interrupted = slices.Contains(stopSignals, s)
				case <-time.After(100 * time.Millisecond):
				}
			}
			if stops != nil && !outcome.Interrupted {
				job.forward(os.Kill) // what a server left running would disturb the next one
			}
			job.finish(outcome.Interrupted)
			if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
				return outcome, err
			}
			outcome.Status = cmd.ProcessState.ExitCode()
			if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				outcome.Status = 128 + int(status.Signal())
			}
			return outcome, nil
		}
	}
}
