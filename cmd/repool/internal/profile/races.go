package profile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/profile/racelog"
	"github.com/repool-go/repool/cmd/repool/internal/record"
)

// racePrefix begins the name of each process's log. The detector adds the process's ID.
const racePrefix = "race."

// raceLogsIn returns the setting that has the race detector write its reports to a
// directory. In the program's output they could be anywhere, or wrapped in JSON.
func raceLogsIn(dir string) string {
	return fmt.Sprintf(`GORACE=%s log_path="%s"`, os.Getenv("GORACE"), filepath.Join(dir, strings.TrimSuffix(racePrefix, ".")))
}

// addRaces adds to p the uses after Put that the detector has reported. Its other
// reports are the program's own, and go to w.
func addRaces(p *record.Profile, dir string, w io.Writer) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		pid, ok := strings.CutPrefix(entry.Name(), racePrefix)
		if !ok {
			continue
		}
		log, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		touches, rest := racelog.Parse(string(log))
		fmt.Fprint(w, rest)
		pools := poolsOfProcess(dir, entries, pid)
		for _, t := range touches {
			fault := &record.Fault{Kind: record.UseAfterPut, Pool: "an unknown pool", Count: 1, Put: t.Put, Access: t.Access, Read: !t.Write}
			if t.Row < len(pools) {
				fault.Pool = pools[t.Row].Name
			} else if len(t.Put) > 0 { // the process died before it saved
				fault.Pool = "the pool of " + t.Put[0].Function
			}
			p.AddFault(fault)
		}
	}
	return nil
}

// poolsOfProcess returns the pools of one process, in its own order.
func poolsOfProcess(dir string, entries []os.DirEntry, pid string) []*record.Pool {
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, pid+"-") && strings.HasSuffix(name, ".json") {
			if p, err := record.ReadFile(filepath.Join(dir, name)); err == nil {
				return p.Pools
			}
		}
	}
	return nil
}
