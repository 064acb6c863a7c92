// Package gocmd runs the go command as the user would: it reads their command
// line, finds their toolchain, and lists, loads and compiles their packages.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// oldest is the first release whose go command and standard library fit repool.
const oldest = "go1.26"

// A Go is the go command in one directory, with the toolchain that it picks there.
type Go struct {
	GOROOT, GOVERSION, GOFLAGS, GOMODCACHE, GOMOD, GOWORK string

	GOOS, GOARCH string
	CgoEnabled   string `json:"CGO_ENABLED"`

	Program string   `json:"-"`
	Dir     string   `json:"-"` // empty for the current one
	Env     []string `json:"-"` // on top of this process's
	Flags   []string `json:"-"` // those that choose packages and files, such as -tags
	Overlay Overlay  `json:"-"` // the user's own
}

// Find asks program about itself, and refuses a release that is too old.
func Find(ctx context.Context, program, dir string) (*Go, error) {
	g := &Go{Program: program, Dir: dir}
	out, err := g.Output(ctx, "env", "-json", "GOROOT", "GOVERSION", "GOFLAGS", "GOMODCACHE", "GOMOD", "GOWORK", "GOOS", "GOARCH", "CGO_ENABLED")
	if err == nil {
		err = json.Unmarshal(out, g)
	}
	if err != nil {
		return nil, fmt.Errorf("%s env: %w", program, err)
	}
	if version.Compare(g.Release(), oldest) < 0 {
		return nil, fmt.Errorf("the go command is %q, and repool needs %s or later", g.GOVERSION, oldest)
	}
	if g.GOWORK == "off" {
		g.GOWORK = ""
	}
	if g.GOMOD == os.DevNull {
		g.GOMOD = ""
	}
	return g, nil
}

var releaseName = regexp.MustCompile(`go1\.\d+`)

// Release returns the toolchain's release, such as "go1.26".
func (g *Go) Release() string { return releaseName.FindString(g.GOVERSION) }

// CheckReadable fails if the toolchain is newer than the one that built repool.
// The type checker in this binary could not read its standard library.
func (g *Go) CheckReadable() error {
	if built := releaseName.FindString(runtime.Version()); version.Compare(built, g.Release()) < 0 {
		return fmt.Errorf("this repool was built with %s, and cannot read code for %s: install repool again, with GOTOOLCHAIN=%s set",
			built, g.Release(), g.name())
	}
	return nil
}

// CheckModule finds out, before any long work, that there is no source to read.
func (g *Go) CheckModule() error {
	if g.GOMOD == "" && g.GOWORK == "" {
		return errors.New("there is no go.mod here: run this in the program's module")
	}
	return g.CheckReadable()
}

var toolchainName = regexp.MustCompile(`go1[.\w]+`)

// name returns the toolchain's version without its experiments.
func (g *Go) name() string { return toolchainName.FindString(g.GOVERSION) }

// With returns a copy of g that has more Flags.
func (g *Go) With(flags ...string) *Go {
	with := *g
	with.Flags = slices.Concat(g.Flags, flags)
	return &with
}

// Command returns a run of the go command with exactly these arguments.
func (g *Go) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, g.Program, args...)
	cmd.Dir = g.Dir
	cmd.Env = append(cmd.Environ(), g.Env...)
	return cmd
}

// A Failure is what the go command said when it failed.
type Failure string

func (f Failure) Error() string { return string(f) }

// FirstError returns the first line that is not the name of a package.
func (f Failure) FirstError() string {
	for line := range strings.Lines(string(f)) {
		if !strings.HasPrefix(line, "#") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// Output runs the go command, and returns what it printed, also after a [Failure].
func (g *Go) Output(ctx context.Context, args ...string) ([]byte, error) {
	cmd := g.Command(ctx, args...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); exited && complaint.Len() > 0 {
		err = Failure(strings.TrimSpace(complaint.String()))
	}
	return out, err
}

// OnPackages runs a go command that takes build flags and packages, such as
// list or vet. It adds the user's flags, and lays files over their own overlay.
func (g *Go) OnPackages(ctx context.Context, args []string, files map[string][]byte, patterns []string) (out []byte, err error) {
	// With -trimpath, two equal checkouts share their cached results, and the
	// file names in those results are of whichever came first.
	args = slices.Concat(args, g.Flags, []string{"-trimpath=false"})
	if len(files)+len(g.Overlay) > 0 {
		scratch, err := os.MkdirTemp("", "repool-overlay-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch) //nolint:errcheck // a temporary directory
		flag, err := g.Overlay.Save(scratch, files)
		if err != nil {
			return nil, err
		}
		args = append(args, flag)
	}
	return g.Output(ctx, slices.Concat(args, []string{"--"}, patterns)...)
}

// DecodeAll reads the series of JSON values that go prints with -json.
func DecodeAll[T any](stream []byte) ([]T, error) {
	var all []T
	for in := json.NewDecoder(bytes.NewReader(stream)); in.More(); {
		var next T
		if err := in.Decode(&next); err != nil {
			return nil, fmt.Errorf("reading the go command's output: %w", err)
		}
		all = append(all, next)
	}
	return all, nil
}
