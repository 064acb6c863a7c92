package scoreboard

import (
	"context"

	"github.com/repool-go/repool/lab/measure"
)

// Measure has some entrants take turns, as repool bench does. sample takes one sample
// of entrant i. With procs 0, GOMAXPROCS stays as it is.
func Measure(effort measure.Effort, procs, entrants int, sample func(i int, m *measure.Meter)) []*measure.Entrant {
	trial := &measure.Trial{Procs: procs}
	for i := range entrants {
		trial.Entrants = append(trial.Entrants, &measure.Entrant{Run: func(m *measure.Meter) { sample(i, m) }})
	}
	e := &measure.Experiment{Groups: []*measure.Group{{Trials: []*measure.Trial{trial}}}}
	Must(measure.Run(context.Background(), e, effort, func(int, int) {}))
	return trial.Entrants
}
