package measure

import (
	"context"
	"fmt"
	"runtime"
	"time"
)

// Effort says how long to spend on an experiment.
type Effort struct {
	Rounds  int           // samples of each entrant
	Retries int           // of a sample whose heap was still growing
	Loop    time.Duration // of a sample that repeats an operation flat out
	Script  time.Duration // of a sample that follows the clock
}

// Run adds samples to the entrants of e. A round takes one of each, so drift in
// the machine's speed falls on all alike. Run calls progress between samples,
// where it disturbs none. If ctx ends, the samples already taken remain.
//
// Run changes GOMAXPROCS and reads the whole process's counters, so nothing
// else should be running.
func Run(ctx context.Context, e *Experiment, effort Effort, progress func(done, total int)) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	done, total := 0, 0
	for range e.Entrants() {
		total += effort.Rounds
	}
	for range effort.Rounds {
		for trial, entrant := range e.shuffled() {
			if err := ctx.Err(); err != nil {
				return err
			}
			progress(done, total)
			if !e.Remote {
				runtime.GOMAXPROCS(trial.Procs)
			}
			m := newMeter(effort)
			m.ctx = ctx
			entrant.Run(m)
			if m.err != nil {
				return fmt.Errorf("%s: %w", e.benchmarkName(trial, entrant.Impl), m.err)
			}
			entrant.Samples = append(entrant.Samples, m.sample)
			done++
		}
	}
	return nil
}
