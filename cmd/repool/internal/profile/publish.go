package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/profile/present"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/lab/report"
)

const (
	profileName = "profile.json"
	missesName  = "misses.pprof"
)

// A destination is where the files go. Neither need be set.
type destination struct {
	dir  report.Dir
	json string
}

// prepare finds out now what would lose a run later.
func (d destination) prepare(mayReplace bool) error {
	if err := d.checkJSON(mayReplace); err != nil {
		return err
	}
	if d.dir != "" {
		if err := d.dir.Prepare(profileName, missesName); err != nil {
			return err
		}
	}
	if d.json == "" {
		return nil
	}
	_, missing := os.Lstat(d.json)
	f, err := os.OpenFile(d.json, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("--json: %w", err)
	}
	if err = f.Close(); errors.Is(missing, fs.ErrNotExist) {
		err = os.Remove(d.json)
	}
	return err
}

// checkJSON catches a --json that was meant to have no value, as in the other sub-commands.
// It has then taken the next word, which must not be overwritten.
func (d destination) checkJSON(mayReplace bool) error {
	if strings.HasPrefix(d.json, "-") {
		return fmt.Errorf("--json needs the name of a file to write, and got %q", d.json)
	}
	if info, err := os.Stat(d.json); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil // there is nothing to lose
	}
	if !mayReplace {
		return fmt.Errorf("--json names the file to write, and with --report it replaces none: %s exists", d.json)
	}
	if _, err := record.ReadFile(d.json); err != nil {
		return fmt.Errorf("--json names the file to write, and replaces only a saved profile: %s is not one", d.json)
	}
	return nil
}

// publish prints the report and saves the files: as many as it can.
func (d destination) publish(w io.Writer, source report.Fact, p *record.Profile) error {
	const mostBytes = 1 << 53
	pools := diagnose.Pools(p)
	for rank, pool := range pools {
		pool.Verdict = string(pool.Findings[0].Verdict)
		pool.HeldBytes, pool.SavedBytes = int64(min(pool.Held, mostBytes)), int64(min(pool.Saved, mostBytes))
		p.Pools[rank] = pool.Pool
	}
	r := present.Report(source, p, pools)

	printer := report.NewPrinter(w)
	fmt.Fprintln(w)
	printer.Header(r)
	for _, s := range r.Sections {
		printer.Section(s)
	}

	saved, err := json.Marshal(p)
	if err != nil {
		return err
	}
	saved = append(saved, '\n')
	var jsonErr error
	if d.json != "" {
		jsonErr = os.WriteFile(d.json, saved, 0o666)
	}
	if d.dir == "" { // not the current directory, which is the user's module
		dir, err := os.MkdirTemp("", "repool-profile-")
		if err != nil {
			return errors.Join(jsonErr, err)
		}
		d.dir = report.Dir(dir)
	}
	var misses bytes.Buffer
	err = errors.Join(d.dir.WriteFile(profileName, saved), p.WriteMisses(&misses), d.dir.WriteFile(missesName, misses.Bytes()), d.dir.Save(r))
	if err == nil {
		fmt.Fprintf(w, "Report: %s\nMisses: go tool pprof %s\n", d.dir.Path(report.PageName), d.dir.Path(missesName))
	}
	return errors.Join(jsonErr, err)
}
