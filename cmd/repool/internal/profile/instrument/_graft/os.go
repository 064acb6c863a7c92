// This file joins package os. It brings the probe into every program that has
// any output, and lends it the file system.

package os

import (
	"internal/runtime/exithook"
	"io"

	probe "github.com/repool-go/repool/cmd/repool/internal/profile/instrument/probe"
)

func init() {
	path := Getenv(probe.OutputVariable)
	if path == "" {
		probe.Detach()
		return
	}
	if !isAbsolute(path) { // the program may change its directory
		if dir, err := Getwd(); err == nil {
			path = dir + string(PathSeparator) + path
		}
	}
	if info, err := Stat(path); err == nil && info.IsDir() {
		path += string(PathSeparator) + probe.UniqueName(Getpid())
	}
	probe.Start(Getenv(probe.ModeVariable), profileFiles{path, path + "." + probe.UniqueName(Getpid()) + ".tmp"})
	exithook.Add(exithook.Hook{F: probe.Finish, RunOnFailure: true})
	repoolAwaitStop(probe.Finish)
}

func isAbsolute(path string) bool {
	return IsPathSeparator(path[0]) || len(path) > 1 && path[1] == ':'
}

type profileFiles struct{ path, draft string }

// Replace renames a finished draft, so that a kill never leaves half a profile.
func (p profileFiles) Replace(write func(io.Writer) error) error {
	if info, err := Lstat(p.path); err == nil && !info.Mode().IsRegular() {
		return &PathError{Op: "replace", Path: p.path, Err: probe.ErrNotRegular}
	}
	f, err := Create(p.draft)
	if err != nil {
		return err
	}
	err = write(f)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = Rename(p.draft, p.path)
	}
	if err != nil {
		_ = Remove(p.draft)
	}
	return err
}

func (profileFiles) ReadExecutable(read func(io.ReaderAt)) {
	path, err := Executable()
	if err != nil {
		return
	}
	if f, err := Open(path); err == nil {
		read(f)
		_ = f.Close()
	}
}
