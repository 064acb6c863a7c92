package driver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// An edit replaces a range of bytes.
type edit struct {
	Filename   string
	Start, End int
	New        string
}

func (e edit) collides(f edit) bool { return e.Start == f.Start || e.Start < f.End && f.Start < e.End }

// gather returns the edits to make in each file, and how many findings they
// fix. A fix that collides with an earlier one is left for another run. The
// same edit twice, such as one import for two fixes, is made once.
func gather(findings []finding) (byFile map[string][]edit, fixed int) {
	byFile = map[string][]edit{}
	for _, f := range findings {
		if len(f.edits) == 0 {
			continue
		}
		file := f.edits[0].Filename
		have := byFile[file]
		edits := slices.DeleteFunc(slices.Clone(f.edits), func(e edit) bool { return slices.Contains(have, e) })
		if !slices.ContainsFunc(edits, func(e edit) bool { return slices.ContainsFunc(have, e.collides) }) {
			byFile[file] = append(have, edits...)
			fixed++
		}
	}
	return byFile, fixed
}

// edited returns the content of file with the edits made, and formatted.
func edited(file string, edits []edit) ([]byte, error) {
	old, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	if edits[len(edits)-1].End > len(old) {
		return nil, errChanged(file)
	}
	var text []byte
	done := 0
	for _, e := range edits {
		text = append(append(text, old[done:e.Start]...), e.New...)
		done = e.End
	}
	return format.Source(append(text, old[done:]...))
}

func errChanged(file string) error {
	return fmt.Errorf("%s changed while it was being checked", relative(file))
}

// fix applies the fixes of findings, which are from a check begun at the given
// time. It writes nothing until it has seen that the result compiles.
func (s source) fix(findings []finding, begun time.Time) (fixed int, err error) {
	byFile, fixed := gather(findings)
	if fixed == 0 {
		return 0, nil
	}
	texts := map[string][]byte{}
	for file, edits := range byFile {
		if texts[file], err = edited(file, edits); err != nil {
			return 0, fmt.Errorf("no file was changed: %w", err)
		}
	}
	if err := s.compileWith(texts); err != nil {
		return 0, fmt.Errorf("no file was changed: with the fixes, %w", err)
	}
	// A time in the future says that a clock is wrong, not that the file changed.
	for file := range texts {
		if info, err := os.Stat(file); err != nil || info.ModTime().After(begun) && info.ModTime().Before(time.Now()) {
			return 0, fmt.Errorf("no file was changed: %w", errChanged(file))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		if err := replaceFile(file, texts[file]); err != nil {
			return 0, err
		}
	}
	return fixed, nil
}

// compileWith compiles the packages and their tests as if the named files had
// the given contents.
func (s source) compileWith(texts map[string][]byte) (err error) {
	dir, err := os.MkdirTemp("", "repool-fix-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for file, text := range texts {
		overlay.Replace[file] = filepath.Join(dir, strconv.Itoa(len(overlay.Replace))+filepath.Base(file))
		if err := os.WriteFile(overlay.Replace[file], text, 0o666); err != nil {
			return err
		}
	}
	index, err := json.Marshal(overlay)
	if err != nil {
		return err
	}
	indexFile := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(indexFile, index, 0o666); err != nil {
		return err
	}
	_, err = s.goCommand("list", "-export", "-test", "-overlay="+indexFile)
	return err
}

// replaceFile writes beside the file and renames, so that a full disk cannot
// leave it half written.
func replaceFile(name string, text []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".repool-fix-")
	if err != nil {
		return err
	}
	_, err = temp.Write(text)
	if err = errors.Join(err, temp.Chmod(info.Mode()), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
