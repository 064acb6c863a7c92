package measure

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// A Machine is where measurements are made.
type Machine struct {
	CPU, OS, Arch, Go string
	Procs             int
}

// ThisMachine describes the machine that the program runs on.
func ThisMachine() Machine {
	return Machine{
		CPU:   cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unnamed "+runtime.GOARCH),
		OS:    runtime.GOOS,
		Arch:  runtime.GOARCH,
		Go:    runtime.Version(),
		Procs: runtime.GOMAXPROCS(0),
	}
}
