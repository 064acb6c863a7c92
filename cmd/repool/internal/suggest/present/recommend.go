package present

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// recommended returns nil if nothing was compared, or the program is best left as it is.
func (r *Result) recommended() *remedy.Remedy {
	if r.Comparison == nil || r.Comparison.AsIs == nil {
		return nil
	}
	return r.Comparison.Recommended(func(c remedy.Change) bool {
		return c == remedy.Patch && r.Patch != nil || c == remedy.Build && r.Build.Against == ""
	})
}

// commands returns the lines that put a remedy to use.
func (r *Result) commands(best *remedy.Remedy) (lines []string) {
	again := func(flag string) string {
		return shellescape.QuoteCommand(append([]string{"repool", "suggest", flag}, r.Arguments...))
	}
	switch {
	case best.Change == remedy.Build:
		if r.Build.NeedsProfile && r.Saved == "" {
			lines = append(lines, again("--save"))
		}
		lines = append(lines, shellescape.QuoteCommand(append([]string{"repool", "go", "build"}, r.Build.Target...)))
	case best.Change == remedy.Patch && !r.Patch.Written && r.PatchFile == "":
		lines = append(lines, again("--fix"))
	case best.Change == remedy.Patch && !r.Patch.Written:
		lines = append(lines, shellescape.QuoteCommand(r.Patch.Command(r.PatchFile)))
	}
	if env := best.Setting.Env(); env != nil {
		lines = append(lines, "export "+strings.Join(env, " "))
	}
	return lines
}

func (r *Result) recommendation() report.Section {
	s := report.Section{Name: "recommendation", Title: "What to do"}
	best, asIs := r.recommended(), r.Comparison.AsIs
	if best == nil {
		s.Verdict = []string{"Leave the program as it is: no remedy that was tried is a clear gain."}
		if asIs != nil && !r.Comparison.Fits(asIs) {
			s.Verdict = []string{"The program needs more memory than you have, with each remedy that was tried."}
		} else if one := r.Comparison.Promising(); one != nil {
			s.Verdict = []string{fmt.Sprintf("%s seemed to save %s of the CPU time, but the runs vary too much to be sure. Compare again on a quieter machine, or with more work.",
				one.Name(), percent(1-one.CPURatio()))}
		}
		return s
	}
	verb := "Use "
	if best.Change == remedy.Patch && r.Patch.Written {
		verb = "Keep "
	}
	cpu := unit.Nanoseconds.Format
	text := fmt.Sprintf("%s%s. The run then takes %s of CPU time, and not %s", verb, best.Name(), cpu(r.cpuOf(best)), cpu(remedy.Median(asIs, remedy.CPU)))
	if best.Effect(remedy.CPU).Noise {
		text = verb + best.Name() + ". Its change in CPU time is within noise"
	}
	if peak := remedy.Median(best.After, remedy.PeakRSS); peak > 0 {
		text += fmt.Sprintf(". Its peak RSS is %s, and was %s", unit.Size(peak), unit.Size(remedy.Median(asIs, remedy.PeakRSS)))
	}
	if live := remedy.Median(asIs, remedy.LiveHeap); live > 0 {
		text += ". That is with a live heap of " + unit.Size(live)
	}
	s.Verdict, s.Code = []string{text + "."}, strings.Join(r.commands(best), "\n")
	if best.Setting.GOGC != 0 && best.Setting.LimitMiB == 0 && r.Comparison.Note == "" {
		s.Verdict = append(s.Verdict, "Memory grows with the live heap. Give --memory with what the program may use, to get a GOMEMLIMIT too.")
	}
	return s
}
