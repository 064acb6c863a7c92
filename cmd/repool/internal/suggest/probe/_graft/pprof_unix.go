//go:build unix

package pprof

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
)

// repoolUsage returns the nanoseconds of CPU time so far, and the peak RSS in bytes.
func repoolUsage() (cpu, peak int64) {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u)
	cpu, peak = u.Utime.Nano()+u.Stime.Nano(), int64(u.Maxrss)
	if runtime.GOOS == "darwin" {
		return cpu, peak
	}
	// On Linux, Maxrss starts at that of the go command, which began this process.
	status, _ := os.ReadFile("/proc/self/status")
	if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
		_, _ = fmt.Sscan(rest, &peak)
	}
	return cpu, peak << 10
}
