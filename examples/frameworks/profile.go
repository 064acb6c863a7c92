package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/measure"
)

// A profile is what is needed here of a file saved by repool profile.
type profile struct {
	Pools []profiledPool
}

type profiledPool struct {
	Name         string
	Gets, Misses uint64
}

// findClone returns the root of the repository.
func findClone(ctx context.Context) (string, error) {
	root, err := command(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/repool-go/repool")
	if err != nil {
		return "", fmt.Errorf("profiling needs Go and the source: run in the repository, or pass -profile=false: %w", err)
	}
	return root, nil
}

// profileAll builds this program under repool profile, and returns a profile of
// each framework that has served the given number of requests.
func profileAll(ctx context.Context, root string, load loadtest.Load, requests int) ([]profile, error) {
	scratch, err := os.MkdirTemp("", "repool-frameworks")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // it is in the temporary directory

	repool, service := filepath.Join(scratch, "repool.exe"), filepath.Join(scratch, "service.exe") // Windows insists
	if _, err := command(ctx, filepath.Join(root, "cmd", "repool"), "go", "build", "-o", repool); err != nil {
		return nil, err
	}
	if _, err := command(ctx, filepath.Join(root, "examples", "frameworks"), repool, "profile", "--", "go", "build", "-o", service); err != nil {
		return nil, err
	}

	profiles := make([]profile, len(frameworks))
	for i, f := range frameworks {
		file := filepath.Join(scratch, f.name+".json")
		process := loadtest.Process[setup]{Setup: setup{Framework: i}, Path: service, Env: []string{"REPOOL_PROFILE=" + file}}
		if err := process.Exercise(ctx, measure.Repool, load, requests); err != nil {
			return nil, fmt.Errorf("profiling %s: %w", f.label, err)
		}
		saved, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(saved, &profiles[i]); err != nil {
			return nil, fmt.Errorf("the profile of %s: %w", f.label, err)
		}
	}
	return profiles, nil
}

// command runs a program in dir, and returns its output.
func command(ctx context.Context, dir, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	// An interrupt lets it stop its compilers. If it cannot be sent, a kill follows.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 2*time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w: %s", cmd, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(bytes.TrimSpace(out)), nil
}
