// Package gate compares a run's allocation with that of a saved report, for the same work.
package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/lab/unit"
)

// A Record is the part of suggest's JSON that the gate reads.
type Record struct {
	Bytes      int64             `json:"bytes"`          // estimated from the samples
	Measured   int64             `json:"measured_bytes"` // 0 for a profile, and in the reports of the first release
	Benchmarks []probe.Benchmark `json:"benchmarks"`
	Sites      []Site            `json:"sites"`
	Small      []Site            `json:"small_sites"`
}

// A Site is what tells one from the others when lines have moved, and its bytes.
type Site struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Code     string `json:"code,omitempty"`
	Bytes    int64  `json:"bytes"`
}

const maxBytes = 64 << 20

// Read returns the record in a report of the given version of the JSON.
func Read(name string, version int) (*Record, error) {
	r, err := read(name, version)
	if err != nil {
		return nil, fmt.Errorf("--baseline %s: %w", name, err)
	}
	return r, nil
}

func read(name string, version int) (*Record, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close() //nolint:errcheck // it was only read

	var report struct {
		Record
		Version   int
		Removable *int64 `json:"removable_bytes"`
		Error     string
	}
	in := &io.LimitedReader{R: transform.NewReader(f, unicode.BOMOverride(transform.Nop)), N: maxBytes} // PowerShell's > writes UTF-16
	switch err := json.NewDecoder(in).Decode(&report); {
	case in.N == 0:
		return nil, fmt.Errorf("too large: a report may have at most %s", unit.Size(maxBytes))
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty. If this command writes to it too, the shell has emptied it")
	case err != nil:
		return nil, fmt.Errorf("not a report of repool suggest --json: %w", err)
	case report.Version > version:
		return nil, fmt.Errorf("it has version %d, and this repool reads version %d", report.Version, version)
	case report.Version != version || report.Removable == nil:
		return nil, errors.New("not a report of repool suggest --json")
	case report.Error != "":
		return nil, fmt.Errorf("it is of a run that failed (%s). Save a new one", report.Error)
	case slices.ContainsFunc(report.Benchmarks, func(b probe.Benchmark) bool { return len(b.Counts) == 0 || slices.Min(b.Counts) < 1 }):
		return nil, errors.New("a benchmark in it has no count. Save a new one")
	}
	return &report.Record, nil
}

// ErrNoBenchmarks is for a baseline that cannot serve a command with benchmarks.
var ErrNoBenchmarks = errors.New("the baseline has no figure for each operation of a benchmark. Save a new one, with repool suggest --json and the same command")
