package pprof

import "syscall"

// repoolUsage returns the nanoseconds of CPU time so far. The peak RSS is not known.
func repoolUsage() (cpu, peak int64) {
	var u syscall.Rusage
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &u.CreationTime, &u.ExitTime, &u.KernelTime, &u.UserTime)
	for _, t := range []syscall.Filetime{u.KernelTime, u.UserTime} {
		cpu += (int64(t.HighDateTime)<<32 | int64(t.LowDateTime)) * 100
	}
	return cpu, 0
}
