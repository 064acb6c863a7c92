//go:build unix

package launch

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var (
	stopSignals  = []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP}
	otherSignals = []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2}
)

// A job is the go command and all that it starts.
//
// Where the job may read a terminal, it stays in our process group, and the
// keyboard signals it directly. Elsewhere it gets a group of its own, so that a
// signal can be passed to all of it: go passes none on to the program.
type job struct {
	cmd     *exec.Cmd
	guard   *exec.Cmd      // leads the job's group, if it has one
	dismiss io.WriteCloser // a line written here ends the guard
}

// guardScript kills the group if we are killed, which is the one signal that
// cannot be passed on.
const guardScript = `trap '' INT QUIT TERM HUP USR1 USR2; read -r line || kill -KILL 0`

func start(cmd *exec.Cmd, apart bool) (j *job, err error) {
	j = &job{cmd: cmd}
	if apart || !readsTerminal(cmd) {
		j.guard = exec.Command("/bin/sh", "-c", guardScript)
		j.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if j.dismiss, err = j.guard.StdinPipe(); err != nil {
			return nil, err
		}
		if err := j.guard.Start(); err != nil {
			return nil, err
		}
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: j.guard.Process.Pid}
	}
	if err := cmd.Start(); err != nil {
		j.finish(false)
		return nil, err
	}
	return j, nil
}

func shell(script string) *exec.Cmd { return exec.Command("/bin/sh", "-c", script) }

// interrupt asks a server to stop. The go command ignores SIGINT, and so waits for
// its program.
func interrupt(stops chan<- os.Signal, _ []int) { stops <- syscall.SIGINT }

// readsTerminal reports whether the job is a shell's, with a terminal to use.
func readsTerminal(cmd *exec.Cmd) bool {
	for _, stream := range []any{cmd.Stdin, cmd.Stdout, cmd.Stderr} {
		if f, ok := stream.(*os.File); ok {
			if _, err := unix.IoctlGetInt(int(f.Fd()), unix.TIOCGPGRP); err == nil {
				return true
			}
		}
	}
	return false
}

// forward ignores errors: the job may have just ended.
func (j *job) forward(s os.Signal) {
	switch {
	case j.guard != nil:
		_ = syscall.Kill(-j.guard.Process.Pid, s.(syscall.Signal))
	case s != syscall.SIGINT && s != syscall.SIGQUIT:
		_ = j.cmd.Process.Signal(s)
	}
}

// finish gives an interrupted program time to shut down, since go may not wait for it.
func (j *job) finish(interrupted bool) {
	if j.guard == nil {
		return
	}
	_, _ = io.WriteString(j.dismiss, "\n")
	_ = j.guard.Wait()
	const patience, pause = 3 * time.Second, 20 * time.Millisecond
	for end := time.Now().Add(patience); interrupted && time.Now().Before(end) && syscall.Kill(-j.guard.Process.Pid, 0) == nil; {
		time.Sleep(pause)
	}
}
