// Package trial runs a command in several ways, interleaved, and compares what the
// runs cost and what they do.
package trial

import (
	"errors"
	"fmt"
	"io"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/lab/stats"
)

// Rounds is the fewest that give a median a confidence interval.
const Rounds = 6

// Streams are the standard input, output and error of one run.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// A Way is one way to run the command. C is what a run costs.
type Way[C any] struct {
	Name string // as in "with the patch"

	// Run returns a nil cost if the program did not reach its end.
	Run func(Streams) (launch.Outcome, *C, error)
}

// A Run is what the command did once.
type Run[C any] struct {
	Behaviour
	Cost *C
	Tail []byte // the end of both its streams, or what came before its first failing test
}

// A Trial runs one command, unheard.
type Trial[C any] struct {
	Input    launch.Input
	Tests    bool // the command is go test, and only the verdicts in its output count
	Progress io.Writer
}

// Once runs the command. That it fails is not an error, but an interrupt is.
func (t Trial[C]) Once(way Way[C]) (Run[C], error) {
	input, err := t.Input.Again()
	if err != nil {
		return Run[C]{}, err
	}
	defer input.Close() //nolint:errcheck // it was only read
	last := new(tail)
	output := &recorder{Behaviour: Behaviour{tests: t.Tests}, onFailure: last.endSoon}
	outcome, cost, err := way.Run(Streams{input, io.MultiWriter(last, output), last})
	run := Run[C]{output.finish(), cost, last.text}
	switch failed, isLoad := errors.AsType[launch.LoadError](err); {
	case isLoad:
		run.Failure = failed.Error()
	case err != nil:
		return run, fmt.Errorf("%s: %w", way.Name, err)
	case outcome.Interrupted:
		return run, errors.New("interrupted")
	case outcome.Status != 0:
		run.Failure = fmt.Sprintf("the command fails (exit status %d)", outcome.Status)
	}
	return run, nil
}

// Round runs each way once, and returns the runs in their order. The number of the round
// decides which way begins, so that a drift favours none.
func (t Trial[C]) Round(number int, ways []Way[C]) (runs []Run[C], err error) {
	runs = make([]Run[C], len(ways))
	for turn := range ways {
		i := (number + turn) % len(ways)
		if runs[i], err = t.Once(ways[i]); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// Interleave runs each way once in each round, and returns the runs of each way. It stops
// early after a round with a run for which goesOn is false.
func (t Trial[C]) Interleave(rounds int, ways []Way[C], goesOn func(Way[C], Run[C]) bool) ([][]Run[C], error) {
	runs := make([][]Run[C], len(ways))
	for round := range rounds {
		fmt.Fprintf(t.Progress, "repool: comparing, round %d of %d\n", round+1, rounds)
		latest, err := t.Round(round, ways)
		if err != nil {
			return nil, err
		}
		ends := false
		for i, run := range latest {
			runs[i], ends = append(runs[i], run), ends || !goesOn(ways[i], run)
		}
		if ends {
			break
		}
	}
	return runs, nil
}

// Costs returns the costs of the runs that have one.
func Costs[C any](runs []Run[C]) (costs []C) {
	for _, run := range runs {
		if run.Cost != nil {
			costs = append(costs, *run.Cost)
		}
	}
	return costs
}

// Values returns one cost of each round.
func Values[C any](rounds []C, cost func(C) int64) (all []float64) {
	for _, c := range rounds {
		all = append(all, float64(cost(c)))
	}
	return all
}

// Change compares one cost between two ways, round by round.
func Change[C any](before, after []C, cost func(C) int64) stats.Change {
	return stats.ChangeOf(Values(before, cost), Values(after, cost))
}

// A Control is the runs of one way, which those of other ways must behave like.
type Control[C any] struct {
	Trial[C]
	Way  Way[C]
	Runs []Run[C]
}

// Difference returns how a run departs from what the control's runs agree on, or "". They may
// agree by luck, so before it blames the output it makes more of them, up to twice [Rounds].
func (c *Control[C]) Difference(run Run[C]) (string, error) {
	for {
		if why := run.Against(Behaviours(c.Runs)); len(c.Runs) >= 2 && (why == "" || why == run.failure() || len(c.Runs) >= 2*Rounds) {
			return why, nil
		}
		more, err := c.Once(c.Way)
		if err != nil {
			return "", err
		}
		c.Runs = append(c.Runs, more)
	}
}

// Behaviours returns what some runs did.
func Behaviours[C any](runs []Run[C]) (all []Behaviour) {
	for _, run := range runs {
		all = append(all, run.Behaviour)
	}
	return all
}
