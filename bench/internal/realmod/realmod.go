// Package realmod fetches other people's modules, makes copies that repool can
// change, and compares the results of their tests. None of their code is kept here.
package realmod

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const library = "github.com/repool-go/repool"

// A Module is one version of a module, and how to test it.
type Module struct {
	Path, Version string

	// TestFlags are given to go test after ./..., or in its place if they begin with a
	// package. They must leave out any test that would dial another machine.
	TestFlags []string
}

// Name returns the module's path without its host.
func (m Module) Name() string {
	_, name, _ := strings.Cut(m.Path, "/")
	return name
}

// A Workshop is a scratch directory, with the repool command of this clone.
type Workshop struct {
	Dir     string
	Command string // the repool program that copies run
	clone   string
	keep    bool
}

// NewWorkshop builds the command. The current directory must be in the clone. If dir
// is given, the workshop is there, and stays: the next run then has little to compile.
func NewWorkshop(dir string) (w *Workshop, err error) {
	w = &Workshop{keep: dir != ""}
	if !w.keep {
		w.Dir, err = os.MkdirTemp("", "realmod")
	} else if w.Dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, err
	}
	w.Command = filepath.Join(w.Dir, "repool.exe")
	out, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", library))
	if w.clone = strings.TrimSpace(string(out)); err == nil {
		_, err = output(exec.Command("go", "-C", filepath.Join(w.clone, "cmd", "repool"), "build", "-o", w.Command, "."))
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close removes a temporary directory, and the copies in it.
func (w *Workshop) Close() error {
	if w.keep {
		return nil
	}
	return os.RemoveAll(w.Dir)
}

// A Copy is a module that can be written to. Its go.mod has a replace line for this clone.
type Copy struct {
	Module
	Dir      string
	workshop *Workshop
}

// Copy fetches a module through the go command, and copies it. That replaces its
// earlier copy for the same purpose.
func (w *Workshop) Copy(m Module, purpose string) (*Copy, error) {
	// The tests of fpdf find their files by the name of the last directory.
	dir := filepath.Join(w.Dir, strings.ReplaceAll(m.Name(), "/", "-")+"-"+purpose, filepath.Base(m.Path))
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	c := &Copy{m, dir, w}
	out, err := c.Go("mod", "download", "-json", m.Path+"@"+m.Version)
	var fetched struct{ Dir string }
	if err == nil {
		err = json.Unmarshal(out, &fetched)
	}
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, out)
	}
	if err := os.CopyFS(dir, os.DirFS(fetched.Dir)); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, "go.sum")); err != nil { // yaml.v3 has requirements, and no go.sum
		if _, err := c.Go("mod", "download", "all"); err != nil {
			return nil, err
		}
	}
	if _, err := c.Go("mod", "edit", "-replace", library+"="+w.clone); err != nil {
		return nil, err
	}
	return c, nil
}

// CopyDir copies a module of our own.
func (w *Workshop) CopyDir(from string) (*Copy, error) {
	dir := filepath.Join(w.Dir, filepath.Base(from))
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	return &Copy{Dir: dir, workshop: w}, os.CopyFS(dir, os.DirFS(filepath.Join(w.clone, from)))
}

// Command returns a run of repool in the copy.
func (c *Copy) Command(args ...string) *exec.Cmd { return c.command(c.workshop.Command, args...) }

func (c *Copy) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOTOOLCHAIN=local")
	return cmd
}

// Go runs the go command in the copy, and returns what it printed, also if it fails.
func (c *Copy) Go(args ...string) ([]byte, error) { return output(c.command("go", args...)) }

// Shell is Go, for a line of the shell.
func (c *Copy) Shell(line string) ([]byte, error) { return output(c.command("sh", "-c", line)) }

// Repool is Go, for the repool command.
func (c *Copy) Repool(args ...string) ([]byte, error) {
	return output(c.Command(args...))
}

func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}
