//go:build linux

package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/repool-go/repool/bench/internal/realmod"
	"github.com/repool-go/repool/bench/internal/scoreboard"
)

// A cost is what one run took.
type cost struct {
	cpu, bytes, rss float64
	output          string // the digest of a tool's
}

// withAddress returns the program's arguments for a free port on loopback.
func (p program) withAddress() (args []string, address string) {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	scoreboard.Must(free.Close())
	host, port, _ := net.SplitHostPort(free.Addr().String())
	for _, arg := range p.args {
		args = append(args, strings.NewReplacer("HOST", host, "PORT", port).Replace(arg))
	}
	return args, free.Addr().String()
}

func (p program) run(dir, binary string, env ...string) cost {
	args, address := p.withAddress()
	output := sha256.New()
	cmd := exec.Command(filepath.Join(dir, binary), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if p.load == nil {
		cmd.Stdout = output
	}
	scoreboard.Must(cmd.Start())
	peak := watchPeak(cmd.Process.Pid)
	if p.load == nil {
		scoreboard.Must(cmd.Wait())
	} else {
		p.load(dial(address))
		time.Sleep(20 * time.Millisecond) // for the meter
		scoreboard.Must(cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
	}
	return cost{
		cpu:    (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(),
		rss:    <-peak,
		output: string(output.Sum(nil)),
	}
}

// watchPeak sends a process's peak RSS when it has ended. The one that wait gives would be at least our own.
func watchPeak(pid int) <-chan float64 {
	peak := make(chan float64, 1)
	go func() {
		for last := 0.0; ; time.Sleep(10 * time.Millisecond) {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			now := realmod.StatusBytes(status, "VmHWM")
			if now == 0 {
				peak <- last
				return
			}
			last = now
		}
	}()
	return peak
}

// A client asks for gzip, as Go's does by default.
type client struct {
	address string
	header  http.Header
}

// dial waits until the server listens.
func dial(address string) *client {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			scoreboard.Must(conn.Close())
			break
		}
	}
	return &client{address, http.Header{}}
}

func (c *client) do(method, path, body string) string {
	request := must(http.NewRequest(method, fmt.Sprintf("http://%s%s", c.address, path), strings.NewReader(body)))
	request.Header = c.header
	reply, err := http.DefaultClient.Do(request)
	scoreboard.Must(err)
	defer reply.Body.Close() //nolint:errcheck // it was only read
	text := string(must(io.ReadAll(reply.Body)))
	if reply.StatusCode/100 != 2 {
		log.Fatalf("%s: %s %s", path, reply.Status, text)
	}
	return text
}

func must[T any](value T, err error) T {
	scoreboard.Must(err)
	return value
}
