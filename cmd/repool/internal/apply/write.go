package apply

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// CheckWritable fails if a file is read-only, or has changed since it was read.
func (p Patch) CheckWritable() error {
	names := p.Names()
	for i, name := range names {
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
		for _, other := range names[:i] {
			if bytes.Equal(p[other].Old, now) && !bytes.Equal(p[other].New, p[name].New) && gocmd.IsSameFile(name, other) {
				return fmt.Errorf("%s and %s are one file, and need different changes", source.Relative(other), source.Relative(name))
			}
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

// Write changes every file, or none. It writes each in place, as gofmt does, so that
// the file keeps its mode, its owner and its links.
func (p Patch) Write() error { return p.write(overwrite) }

func (p Patch) write(put func(name string, text []byte) error) error {
	// Ctrl-C must not end the process between two files.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	if err := p.CheckWritable(); err != nil {
		return fmt.Errorf("no file was changed: %w", err)
	}
	backup, err := p.backUp()
	if err != nil {
		return fmt.Errorf("no file was changed: %w", errors.Join(err, os.RemoveAll(backup)))
	}
	var undo []func() error
	for _, name := range p.Names() {
		if old := p[name].Old; old != nil {
			undo = append(undo, func() error { return overwrite(name, old) })
		} else {
			missing := firstMissing(name)
			undo = append(undo, func() error { return os.RemoveAll(missing) })
		}
		if err = put(name, p[name].New); err != nil {
			break
		}
	}
	if err == nil {
		_ = os.RemoveAll(backup) // a temporary directory
		return nil
	}
	var undoErr error
	for _, step := range slices.Backward(undo) {
		undoErr = errors.Join(undoErr, step())
	}
	if undoErr != nil {
		return fmt.Errorf("%w; and the old files could not be put back (%w). They are in %s", err, undoErr, backup)
	}
	return fmt.Errorf("no file was changed: %w", errors.Join(err, os.RemoveAll(backup)))
}

// backUp saves the old files in a new directory, in case this process is killed as it writes.
func (p Patch) backUp() (dir string, err error) {
	if dir, err = os.MkdirTemp("", "repool-backup-"); err != nil {
		return "", err
	}
	for name, f := range p {
		if f.Old != nil {
			err = errors.Join(err, overwrite(filepath.Join(dir, name[len(filepath.VolumeName(name)):]), f.Old))
		}
	}
	return dir, err
}

// firstMissing returns the outermost file or directory that writing name would make, or "".
func firstMissing(name string) (missing string) {
	for ; name != missing; name, missing = filepath.Dir(name), name {
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return missing
}

// overwrite cuts a file short only at the end. So on a full disk it still has room for its old text.
func overwrite(name string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if _, err = f.Write(text); err == nil {
		err = f.Truncate(int64(len(text)))
	}
	return errors.Join(err, f.Close())
}
