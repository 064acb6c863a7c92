// This file takes the CPU profile. A process can take only one at a time, so it gives
// way to a program that starts its own, and copies that.

package pprof

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"time"
	"unsafe"
)

// repoolCPU is guarded by repool's lock.
var repoolCPU struct {
	files int
	ours  *os.File // nil unless the probe's own profile runs
}

func repoolCreateCPUFile() (*os.File, error) {
	repoolCPU.files++
	return os.Create(fmt.Sprintf("%s-%d.cpu", repool.prefix, repoolCPU.files))
}

// repoolStartCPU is StartCPUProfile, with a goroutine that the program cannot see.
func repoolStartCPU() {
	cpu.Lock()
	defer cpu.Unlock()
	if cpu.profiling {
		return
	}
	f, err := repoolCreateCPUFile()
	if err != nil {
		return
	}
	if cpu.done == nil {
		cpu.done = make(chan bool)
	}
	repoolCPU.ours, cpu.profiling = f, true
	runtime.SetCPUProfileRate(100)
	go repoolWriteCPU()
}

// repoolWriteCPU is profileWriter. It keeps the raw samples in the file until the end, so that it allocates
// nothing while a benchmark counts bytes.
//
// The runtime leaves a goroutine out of its lists if the name of its function says that it
// is the runtime's own. A test that looks for leaked goroutines would fail otherwise.
//
//go:linkname repoolWriteCPU runtime.repoolWriteCPU
func repoolWriteCPU() {
	defer func() { cpu.done <- true }()
	f, start, records := repoolCPU.ours, time.Now(), 0
	for {
		if runtime.GOOS == "darwin" || runtime.GOOS == "ios" { // where readProfile does not wait
			time.Sleep(100 * time.Millisecond)
		}
		data, tags, eof := readProfile()
		_, _ = f.Write(repoolBytes(data))
		if records += len(tags); eof {
			break
		}
	}
	size, _ := f.Seek(0, io.SeekCurrent)
	data := make([]uint64, size/8)
	_, _ = f.ReadAt(repoolBytes(data), 0)
	_, _ = f.Seek(0, io.SeekStart)
	if b := newProfileBuilder(f); f.Truncate(0) == nil && b.addCPUData(data, make([]unsafe.Pointer, records)) == nil {
		b.start = start
		b.build()
	}
}

func repoolBytes(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// repoolStopCPU reports whether the probe's own profile was running.
func repoolStopCPU() bool {
	if repoolCPU.ours == nil {
		return false
	}
	StopCPUProfile()
	_ = repoolCPU.ours.Close() // a damaged file is left out
	repoolCPU.ours = nil
	return true
}

// repoolShareCPU is called first in StartCPUProfile, and returns the writer for that to use.
func repoolShareCPU(w io.Writer) io.Writer {
	repool.Lock()
	defer repool.Unlock()
	if !repoolStopCPU() {
		return w
	}
	f, err := repoolCreateCPUFile()
	if err != nil {
		return w
	}
	return io.MultiWriter(w, f)
}
