// Package runner runs experiments from start to finish. Package measure takes the
// samples, package verdict reads them, and package report shows the outcome.
package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/verdict"
)

// ResultsName is the file in a Run's Dir that holds every sample.
const ResultsName = "results.txt"

// ErrInterrupted is the cause of a run that was cancelled.
var ErrInterrupted = errors.New("interrupted")

// A Job is an experiment, and the judge that reads it.
type Job struct {
	*measure.Experiment
	Judge verdict.Judge
}

// A Run is one use of a command that measures.
type Run struct {
	Title   string
	Machine measure.Machine
	Effort  measure.Effort
	Dir     report.Dir
	Out     io.Writer

	// Sequel, if not nil, makes one more section once every job has finished.
	Sequel func(context.Context) (report.Section, error)
}

// Interruptible returns a context that Ctrl-C cancels. A second Ctrl-C kills.
func Interruptible(parent context.Context) (ctx context.Context, stop func()) {
	ctx, stop = signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// Execute measures the jobs, and prints each as it ends. If one fails or is
// interrupted, the rounds that finished are still reported and saved.
func (r Run) Execute(ctx context.Context, jobs []Job) error {
	if err := r.Dir.Prepare(ResultsName); err != nil {
		return err
	}
	rep := &report.Report{Title: r.Title, Facts: r.facts(), Notes: verdict.Notes()}
	console := report.NewPrinter(r.Out)
	console.Header(rep)
	add := func(section report.Section) {
		console.Section(section)
		rep.Sections = append(rep.Sections, section)
	}

	var measured []*measure.Experiment
	var err error
	for i, s := range jobs {
		show, erase := progress(console, fmt.Sprintf("%s (%d of %d)", s.Name(), i+1, len(jobs)))
		err = measure.Run(ctx, s.Experiment, r.Effort, show)
		erase()
		if s.Rounds() > 0 {
			add(s.Judge.Section(s.Experiment))
			measured = append(measured, s.Experiment)
		}
		if err != nil {
			err = fmt.Errorf("%s stopped after %d of %d rounds: %w", s.Name(), s.Rounds(), r.Effort.Rounds, cause(ctx, err))
			break
		}
	}
	if err == nil && r.Sequel != nil {
		var section report.Section
		if section, err = r.Sequel(ctx); err == nil {
			add(section)
		} else {
			err = cause(ctx, err)
		}
	}
	if err != nil {
		rep.Facts = append(rep.Facts, report.Fact{Name: "Incomplete", Value: err.Error()})
	}

	if len(measured) == 0 {
		return err // and an earlier run's report stays
	}
	if len(rep.Sections) > 1 {
		console.Summary(rep)
	}
	return errors.Join(err, r.save(rep, measured))
}

// cause returns why work stopped with err. Once ctx has ended, whatever else
// went wrong is a consequence.
func cause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return err
}

// save writes the samples first, since they alone cannot be made again.
func (r Run) save(rep *report.Report, measured []*measure.Experiment) error {
	var results bytes.Buffer
	if err := measure.WriteResults(&results, r.Machine, measured); err != nil {
		return err
	}
	if err := r.Dir.WriteFile(ResultsName, results.Bytes()); err != nil {
		return err
	}
	if err := r.Dir.Save(rep); err != nil {
		return err
	}
	fmt.Fprintf(r.Out, "Report:  %s\nSamples: %s\n", r.Dir.Path(report.PageName), r.Dir.Path(ResultsName))
	return nil
}

func (r Run) facts() []report.Fact {
	length := fmt.Sprintf("%v a loop", r.Effort.Loop)
	if r.Effort.Loop == 0 {
		length = fmt.Sprintf("%v a sample", r.Effort.Script)
	}
	facts := []report.Fact{
		{Name: "CPU", Value: r.Machine.CPU},
		{Name: "Processors", Value: strconv.Itoa(r.Machine.Procs)},
		{Name: "Go", Value: fmt.Sprintf("%s %s/%s", r.Machine.Go, r.Machine.OS, r.Machine.Arch)},
		{Name: "Samples", Value: fmt.Sprintf("%d rounds, %s", r.Effort.Rounds, length)},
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
