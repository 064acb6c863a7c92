package profile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/profile/instrument"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
)

// A session is the runs of one instrumented command.
type session struct {
	trial.Streams
	runs    bool // the command runs what it builds
	build   *instrument.Build
	scratch string
	load    launch.Load
	input   launch.Input
}

// A result is how a run ended, and what it recorded: nil if no process did.
type result struct {
	launch.Outcome
	profile *record.Profile
}

func newSession(ctx context.Context, line *gocmd.Line, mode instrument.Mode, std trial.Streams) (s *session, err error) {
	s = &session{Streams: std, runs: line.Runs()}
	if s.scratch, err = os.MkdirTemp("", "repool-build-"); err != nil {
		return nil, err
	}
	if s.build, err = instrument.Instrument(ctx, line, s.scratch, mode); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() { _ = os.RemoveAll(s.scratch) }

func (s *session) run(mode instrument.Mode, std trial.Streams) (r result, err error) {
	records, err := os.MkdirTemp(s.scratch, "records")
	if err != nil {
		return r, err
	}
	started := func() bool {
		files, _ := record.List(records)
		return len(files) > 0
	}
	cmd := s.build.Cmd(mode, records)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = std.In, std.Out, std.Err
	if mode == instrument.Check {
		cmd.Env = append(cmd.Env, raceLogsIn(records))
	}

	stop := showProgress(std.Err, started)
	r.Outcome, err = s.load.Run(cmd)
	stop()
	if err == nil && started() {
		if r.profile, err = record.Read(records); err == nil && mode == instrument.Check {
			err = addRaces(r.profile, records, std.Err)
		}
	}
	return r, err
}

// showProgress says that the build goes on, until a program has started. It writes
// whole lines, as go is writing too; and so only to a file, which they can share.
func showProgress(w io.Writer, started func() bool) (stop func()) {
	if _, ok := w.(*os.File); !ok {
		return func() {}
	}
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		begun := time.Now()
		hint := "; the first build takes about half a minute"
		for pause := 3 * time.Second; ; pause += 2 * time.Second {
			select {
			case <-quit:
				return
			case <-time.After(pause):
			}
			if started() {
				return
			}
			fmt.Fprintf(w, "repool: building with an instrumented standard library (%s)%s\n", time.Since(begun).Round(time.Second), hint)
			hint = ""
		}
	}()
	return func() { close(quit); <-done }
}

// explainSilence says why no process recorded anything.
func (s *session) explainSilence(o launch.Outcome) error {
	switch {
	case o.Interrupted:
		return s.exit(o.Status, errors.New("interrupted before any program started"))
	case o.Status != 0:
		return s.exit(o.Status, errors.New("the build failed, so nothing was profiled: go says why above"))
	case !s.runs:
		fmt.Fprintf(s.Err, "repool: built. Run the binary with %s=FILE, then: repool profile --report FILE\n", instrument.OutputVariable)
		return nil
	}
	return errors.New("nothing was recorded: no test or program ran, or it does not import os, even through fmt")
}

// exit ends with the command's own status if it failed, and otherwise with err.
func (s *session) exit(status int, err error) error {
	if status == 0 {
		return err
	}
	if err != nil {
		fmt.Fprintln(s.Err, "repool:", err)
	}
	return launch.ExitError{Status: status}
}
