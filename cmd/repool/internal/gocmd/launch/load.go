package launch

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Load is a shell command that gives a server its work. It may be empty.
type Load string

// A LoadError means that the command of a Load failed.
type LoadError struct{ Status int }

func (e LoadError) Error() string {
	return fmt.Sprintf("the command of --load failed (exit status %d)", e.Status)
}

// LoadUsage describes the flag that sets a Load.
const LoadUsage = "for a server: start it, run the shell command `CMD` to its end, and stop it"

// The server's processes and this one talk through a directory. Each process makes
// a file there, named by its id. When stopFile appears, it saves its measurements
// and removes its file.
const (
	loadVariable = "REPOOL_LOAD"
	stopFile     = "stop"
)

const (
	listenPatience = 10 * time.Second // then the load starts anyway
	savePatience   = 30 * time.Second
	stopPatience   = 3 * time.Second // then the server is killed
	pollPeriod     = 20 * time.Millisecond
)

//go:embed _graft/stop.go
var graft string

// Graft returns a file for the named package of the standard library. It declares
// repoolAwaitStop(save func()), which a server must call for a Load to work.
func Graft(pkg string) []byte {
	src := strings.Replace(graft, "package graft", "package "+pkg, 1)
	if pkg == "os" {
		src = strings.NewReplacer(`"os"`, "", "os.", "").Replace(src)
	}
	return []byte(src)
}

// A server is a command that runs in the background.
type server struct {
	dir   string
	stops chan os.Signal
	ended chan struct{} // closed once the next two are set
	Outcome
	err error
}

// Run runs cmd to its end, as the function Run does, if there is no load.
// Otherwise cmd is a server, which gets no input, and is stopped when the load ends.
// The load's output goes to the server's standard error.
func (l Load) Run(cmd *exec.Cmd) (Outcome, error) {
	if l == "" {
		return Run(cmd)
	}
	dir, err := os.MkdirTemp("", "repool-load-")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary directory
	s := &server{dir: dir, stops: make(chan os.Signal, 2), ended: make(chan struct{})}
	cmd.Stdin, cmd.Env = nil, append(cmd.Environ(), loadVariable+"="+dir)
	cmd.WaitDelay = stopPatience // a child of the server may hold its output open
	load := shell(string(l))
	load.Stdout = shareOutput(cmd)
	load.Stderr = load.Stdout
	go func() {
		defer close(s.ended)
		s.Outcome, s.err = run(cmd, s.stops)
	}()

	if !s.awaitReady() {
		if s.err == nil && s.Outcome == (Outcome{}) {
			s.err = errors.New("the program ended before --load could start. Is it a server?")
		}
		return s.Outcome, s.err
	}
	loaded, err := Run(load)
	crashed := s.hasEnded() && s.Status != 0
	pids := s.processes()
	if !loaded.Interrupted { // or the server has had the signal too
		err = errors.Join(err, s.save())
	}
	s.stop(pids)
	switch {
	case err != nil:
		return Outcome{}, err
	case crashed || loaded.Interrupted:
		return s.Outcome, s.err
	case loaded.Status != 0:
		return Outcome{}, LoadError{loaded.Status}
	}
	return Outcome{Interrupted: s.Interrupted}, nil // how it took our signal is of no interest
}

func (s *server) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

// await returns when done is true, the server has ended, or the time is up.
func (s *server) await(patience time.Duration, done func() bool) {
	for end := time.Now().Add(patience); !s.hasEnded() && !done() && time.Now().Before(end); {
		time.Sleep(pollPeriod)
	}
}

// processes returns the ids of the server's processes that have not yet saved.
func (s *server) processes() (pids []int) {
	entries, _ := os.ReadDir(s.dir) // it is ours
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// awaitReady waits for the build, and then until the server listens. It reports
// whether the server still runs.
func (s *server) awaitReady() bool {
	const forever, settle = 1 << 62, 200 * time.Millisecond
	s.await(forever, func() bool { return len(s.processes()) > 0 })

	// A server with several ports opens one soon after another.
	most, changed := 0, time.Now()
	s.await(listenPatience, func() bool {
		n, known := listeners(s.processes())
		if n > most {
			most, changed = n, time.Now()
		}
		return most > 0 && time.Since(changed) > settle || !known && time.Since(changed) > time.Second
	})
	return !s.hasEnded()
}

func (s *server) save() error {
	if err := os.WriteFile(filepath.Join(s.dir, stopFile), nil, 0o666); err != nil {
		return err
	}
	s.await(savePatience, func() bool { return len(s.processes()) == 0 })
	return nil
}

func (s *server) stop(pids []int) {
	if !s.hasEnded() {
		interrupt(s.stops, pids)
	}
	s.await(stopPatience, func() bool { return false })
	s.stops <- os.Kill
	<-s.ended
}

// shareOutput returns cmd's standard error, made safe for a second process to write to.
func shareOutput(cmd *exec.Cmd) io.Writer {
	if _, isFile := cmd.Stderr.(*os.File); isFile || cmd.Stderr == nil {
		return cmd.Stderr
	}
	shared := &lockedWriter{w: cmd.Stderr}
	if cmd.Stdout == cmd.Stderr {
		cmd.Stdout = shared
	}
	cmd.Stderr = shared
	return shared
}

type lockedWriter struct {
	sync.Mutex
	w io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.w.Write(p)
}
