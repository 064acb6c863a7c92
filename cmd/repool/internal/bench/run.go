package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/repool-go/repool/internal/lab/measure"
	"github.com/repool-go/repool/internal/lab/report"
	"github.com/repool-go/repool/internal/lab/verdict"
)

const resultsName = "results.txt"

var errInterrupted = errors.New("interrupted")

// A run is one use of the command.
type run struct {
	machine measure.Machine
	effort  measure.Effort
	dir     report.Dir
	console console
}

// conduct measures the studies, and prints each as it ends. If one fails or is
// interrupted, the rounds that finished are still reported and saved.
func (r run) conduct(ctx context.Context, studies []study) error {
	rep := &report.Report{Title: "repool bench", Facts: r.facts(), Notes: verdict.Notes()}
	r.console.Header(rep)

	var measured []*measure.Experiment
	var err error
	for i, s := range studies {
		show, erase := r.console.progress(fmt.Sprintf("%s (%d of %d)", s.Name(), i+1, len(studies)))
		err = measure.Run(ctx, s.Experiment, r.effort, show)
		erase()
		if s.Rounds() > 0 {
			section := s.judge.Section(s.Experiment)
			r.console.Section(section)
			rep.Sections = append(rep.Sections, section)
			measured = append(measured, s.Experiment)
		}
		if err != nil {
			if errors.Is(err, context.Canceled) {
				err = errInterrupted
			}
			err = fmt.Errorf("%s stopped after %d of %d rounds: %w", s.Name(), s.Rounds(), r.effort.Rounds, err)
			rep.Facts = append(rep.Facts, report.Fact{Name: "Incomplete", Value: err.Error()})
			break
		}
	}

	if len(measured) == 0 {
		return err // and an earlier run's report stays
	}
	if len(measured) > 1 {
		r.console.Summary(rep)
	}
	return errors.Join(err, r.save(rep, measured))
}

// save writes the samples first, since they alone cannot be made again.
func (r run) save(rep *report.Report, measured []*measure.Experiment) error {
	var results bytes.Buffer
	if err := measure.WriteResults(&results, r.machine, measured); err != nil {
		return err
	}
	if err := r.dir.WriteFile(resultsName, results.Bytes()); err != nil {
		return err
	}
	if err := r.dir.Save(rep); err != nil {
		return err
	}
	fmt.Fprintf(r.console.Out, "Report:  %s\nSamples: %s\n", r.dir.Path(report.PageName), r.dir.Path(resultsName))
	return nil
}

func (r run) facts() []report.Fact {
	facts := []report.Fact{
		{Name: "CPU", Value: r.machine.CPU},
		{Name: "Processors", Value: strconv.Itoa(r.machine.Procs)},
		{Name: "Go", Value: fmt.Sprintf("%s %s/%s", r.machine.Go, r.machine.OS, r.machine.Arch)},
		{Name: "Samples", Value: fmt.Sprintf("%d rounds, %v a loop", r.effort.Rounds, r.effort.Loop)},
		{Name: "Date", Value: time.Now().Format("2006-01-02 15:04 MST")},
	}
	// These change what allocation costs, and so every verdict.
	for _, name := range []string{"GOGC", "GOMEMLIMIT"} {
		if value := os.Getenv(name); value != "" {
			facts = append(facts, report.Fact{Name: name, Value: value})
		}
	}
	return facts
}
