package probe

import (
	"io"
	"runtime"
	"sync"
	"time"
)

// savePeriod is the most that a killed process loses, but for the time to save.
const savePeriod = 500 * time.Millisecond

// While nothing is unsaved there is no timer, which would keep the runtime from
// reporting a deadlock.
var unsaved flag

var saver struct {
	sync.Mutex // the program's goroutines take it only to exit
	files      Files
	start      int64
	finished   bool
	failed     bool
	announced  int // faults
	out        encoder
}

func wakeSaver() {
	if unsaved.set() {
		wakeWorker()
	}
}

func startSaving(files Files) {
	saver.files, saver.start = files, nanotime()
	save(false)
	startWorker(saveSoon)
}

func saveSoon() {
	time.Sleep(savePeriod)
	unsaved.clear()
	save(false)
}

// Finish saves for the last time.
func Finish() { save(true) }

func save(last bool) {
	saver.Lock()
	defer saver.Unlock()
	if saver.finished {
		return
	}
	saver.finished = last

	var cost *usage
	if last {
		cost = measureUsage()
	}
	idleValues.verifyAll()
	if last {
		measurePinned(allRows())
	}
	rows, faults := allRows(), allFaults()
	nameVariables(saver.files, rows)
	err := saver.files.Replace(func(w io.Writer) error { return saver.out.profile(w, rows, faults, cost) })
	if err != nil && !saver.failed {
		saver.failed = true
		println("repool: cannot save the profile:", err.Error())
	}
	for ; saver.announced < len(faults); saver.announced++ {
		f := &faults[saver.announced]
		at := f.put.firstOfProgram()
		print("repool: ", f.kind, ": ", f.row.label(), ": Put at ", at.file, ":", at.line, "\n")
	}
}

type usage struct{ nanoseconds, bytes, allocations, collections int64 }

func measureUsage() *usage {
	elapsed := nanotime() - saver.start
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return &usage{elapsed, int64(m.TotalAlloc), int64(m.Mallocs), int64(m.NumGC)}
}
