package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/unit"
)

const maxSize = 64 << 20

// sizes are those of a workload's objects, in rising order.
type sizes []int

// usualSizes run from 4 KiB to 1 MiB, with as many in each doubling.
func usualSizes() sizes {
	s := make(sizes, 257)
	for i := range s {
		s[i] = int(math.Exp2(12 + float64(i)/32))
	}
	return s
}

// readSizes reads a number of bytes from each line that is not blank.
func readSizes(name string) (sizes, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read

	var s sizes
	lines, line := bufio.NewScanner(f), 1
	for ; lines.Scan(); line++ {
		text := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if text == "" {
			continue
		}
		size, err := strconv.Atoi(text)
		if err != nil || size < 0 || size > maxSize {
			return nil, fmt.Errorf("%s:%d: %.40q is not a number of bytes from 0 to %d", name, line, text, maxSize)
		}
		s = append(s, size)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, line, err)
	}
	if s == nil {
		return nil, fmt.Errorf("%s has no sizes", name)
	}
	slices.Sort(s)
	return s, nil
}

// of draws the size of a request, the same in every sample. Warm-ups get the
// smallest, so that the idle RSS owes nothing to the workload.
func (s sizes) of(id int) int {
	if id < loadtest.WarmUps {
		return s[0]
	}
	return s[loadtest.Draw(id, len(s))]
}

func (s sizes) String() string {
	return fmt.Sprintf("%s to %s (median %s)", unit.Size(s[0]), unit.Size(s[len(s)-1]), unit.Size(s[len(s)/2]))
}
