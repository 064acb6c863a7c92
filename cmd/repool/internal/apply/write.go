package apply

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// CheckWritable fails if a file is read-only, or has changed since it was read.
func (p Patch) CheckWritable() error {
	for _, name := range p.Names() {
		now, err := os.ReadFile(name)
		if p[name].Old == nil && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if !bytes.Equal(now, p[name].Old) {
			return fmt.Errorf("%s has changed since it was read", source.Relative(name))
		}
		if !isWritable(name) {
			return fmt.Errorf("%s is read-only", source.Relative(name))
		}
	}
	return nil
}

// isWritable also looks at the mode, because root can open any file.
func isWritable(name string) bool {
	f, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	info, err := f.Stat()
	return f.Close() == nil && err == nil && info.Mode()&0o222 != 0
}

// Write changes every file, or none.
func (p Patch) Write() error { return p.write(os.Rename) }

// A staged file has both of its versions on the disk beside it, so that neither
// the change nor its undoing needs any more room.
type staged struct{ name, old, new string }

func (p Patch) write(rename func(from, to string) error) error {
	// Ctrl-C must not end the process between two files.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	if err := p.CheckWritable(); err != nil {
		return fmt.Errorf("no file was changed: %w", err)
	}
	var files []staged
	var litter []string // newest first, so that a directory goes after its files
	defer func() {
		for _, name := range litter {
			_ = os.Remove(name) // fails for what was renamed, and for a directory in use
		}
	}()
	for _, name := range p.Names() {
		made, err := makeDirs(filepath.Dir(name))
		litter = append(made, litter...)
		var s staged
		if err == nil {
			s, err = stage(name, p[name])
		}
		litter = append([]string{s.old, s.new}, litter...)
		if err != nil {
			return fmt.Errorf("no file was changed: %w", err)
		}
		files = append(files, s)
	}
	for i, s := range files {
		if err := rename(s.new, s.name); err != nil {
			if undoErr := undo(files[:i], rename); undoErr != nil {
				litter = nil
				return fmt.Errorf("%w; and the old files could not be put back: %w", err, undoErr)
			}
			return fmt.Errorf("no file was changed: %w", err)
		}
	}
	return nil
}

// makeDirs is os.MkdirAll, and returns what it had to make, innermost first.
func makeDirs(dir string) (made []string, err error) {
	for missing := dir; ; missing = filepath.Dir(missing) {
		if _, err := os.Stat(missing); !errors.Is(err, fs.ErrNotExist) || missing == filepath.Dir(missing) {
			return made, os.MkdirAll(dir, 0o777)
		}
		made = append(made, missing)
	}
}

func stage(name string, f File) (s staged, err error) {
	s.name = name
	mode := fs.FileMode(0o644)
	if f.Old != nil {
		if s.name, err = filepath.EvalSymlinks(name); err != nil {
			return s, err
		}
		info, err := os.Stat(s.name)
		if err != nil {
			return s, err
		}
		mode = info.Mode()
		if s.old, err = writeBeside(s.name, f.Old, mode); err != nil {
			return s, err
		}
	}
	s.new, err = writeBeside(s.name, f.New, mode)
	return s, err
}

func writeBeside(name string, text []byte, mode fs.FileMode) (string, error) {
	temp, err := os.CreateTemp(filepath.Dir(name), ".repool-")
	if err != nil {
		return "", err
	}
	_, err = temp.Write(text)
	return temp.Name(), errors.Join(err, temp.Chmod(mode), temp.Close())
}

func undo(files []staged, rename func(from, to string) error) (err error) {
	for _, s := range files {
		if s.old == "" {
			err = errors.Join(err, os.Remove(s.name))
		} else {
			err = errors.Join(err, rename(s.old, s.name))
		}
	}
	return err
}
