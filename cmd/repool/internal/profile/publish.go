package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/repool-go/repool/cmd/repool/internal/profile/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/profile/present"
	"github.com/repool-go/repool/cmd/repool/internal/profile/record"
	"github.com/repool-go/repool/internal/lab/report"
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
func (d destination) prepare() error {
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
