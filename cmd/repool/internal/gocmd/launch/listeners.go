package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// listeners returns how many TCP sockets the processes listen on. That is known
// only where there is Linux's /proc.
func listeners(pids []int) (n int, known bool) {
	const stateColumn, inodeColumn, listening = 3, 9, "0A"
	for _, pid := range pids {
		open := map[string]bool{}
		links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid)) // the pattern is valid
		for _, link := range links {
			if target, err := os.Readlink(link); err == nil {
				open[target] = true
			}
		}
		for _, protocol := range []string{"tcp", "tcp6"} {
			table, err := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", pid, protocol))
			known = known || err == nil
			for line := range strings.Lines(string(table)) {
				if f := strings.Fields(line); len(f) > inodeColumn && f[stateColumn] == listening && open["socket:["+f[inodeColumn]+"]"] {
					n++
				}
			}
		}
	}
	return n, known
}
