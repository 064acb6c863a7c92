package tune

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

const (
	maxLatency           = 24 * time.Hour
	minMemory, maxMemory = 1 << 10, 16 << 40
)

func (o *options) setRate(text string) error {
	rate, err := strconv.ParseFloat(text, 64)
	if inRange := advise.MinRate <= rate && rate <= advise.MaxRate; err != nil || !inRange {
		return errors.New("want a number of requests a second from 0.000001 to 1000000000, such as 500")
	}
	o.conditions.Load.Rate = rate
	return nil
}

func (o *options) setLatency(text string) error {
	latency, err := time.ParseDuration(text)
	if err != nil || latency <= 0 || latency > maxLatency {
		return errors.New("want a duration with its unit, above 0 and up to 24h, such as 40ms")
	}
	o.conditions.Load.Latency = latency.Seconds()
	return nil
}

func (o *options) setMemory(text string) error {
	memory, err := unit.ParseSize(text, maxMemory)
	switch {
	case err != nil:
		return fmt.Errorf("it %w", err)
	case memory < minMemory:
		return errors.New("want 1 KiB or more, with its unit, such as 256MiB")
	}
	o.conditions.Memory = memory
	return nil
}

func (o *options) setDir(name string) error {
	if o.dir = report.Dir(name); name == "" {
		return errors.New("want the name of a directory")
	}
	return nil
}

// check finds what is wrong with the flags taken together.
func (o *options) check(args []string) error {
	switch load := o.conditions.Load; {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q: tune reads the one file that --sizes names", args[0])
	case o.sizes == "":
		return errors.New("name the file to read with --sizes FILE, or standard input with --sizes -")
	case (load.Rate == 0) != (load.Latency == 0):
		return errors.New("--rate and --latency go together: the values in use at once are their product")
	case load.InUse() > advise.MaxInUse:
		return fmt.Errorf("--rate times --latency puts %s requests in progress at once, above the limit of %s: give those of one process",
			unit.Number(load.InUse()), unit.Number(advise.MaxInUse))
	}
	return nil
}
