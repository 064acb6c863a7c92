//go:build unix

package rig

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
)

// systemUsage returns this process's processor time and peak resident set.
func systemUsage() (cpu time.Duration, peakRSS int64, err error) {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		return 0, 0, err
	}
	cpu = time.Duration(u.Utime.Nano() + u.Stime.Nano())
	peakRSS = int64(u.Maxrss) //nolint:unconvert // its width varies
	switch runtime.GOOS {
	case "linux": // whose Maxrss starts from the parent's
		peakRSS, err = highWaterMark()
	case "darwin": // in bytes already
	default:
		peakRSS <<= 10
	}
	return cpu, peakRSS, err
}

func highWaterMark() (int64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, field, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kib int64
	if _, err := fmt.Sscan(string(field), &kib); err != nil {
		return 0, fmt.Errorf("no VmHWM in /proc/self/status: %w", err)
	}
	return kib << 10, nil
}
