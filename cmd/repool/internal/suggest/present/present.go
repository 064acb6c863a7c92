// Package present lays the result of repool suggest out as a report, and as JSON.
package present

import (
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/gate"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/lab/report"
)

// A Result is all that one run found and did.
type Result struct {
	Facts []report.Fact
	advise.Findings

	// With a command.
	Command                  string
	Arguments                []string       // of repool suggest, that run the command again
	Process                  *probe.Process // of the profiled run; nil if none reached its end
	Benchmarks               []probe.Benchmark
	Heap                     int64 // bytes of live data that were added
	RepeatsCounts, UnderLoad bool

	Asked      bool               // for a patch
	Patch      *apply.Summary     // nil unless one compiles, and has passed its proof
	PatchFile  string             // where it is saved, if it is
	Comparison *remedy.Comparison // nil unless it was asked for, and has ended well
	Build      *Build             // nil unless repool go patches a site in a dependency
	Gate       *gate.Verdict      // with a baseline
	Grown      []gate.Growth      // if that fails
	Saved      string             // the file of --save
	Failure    string
}

// Report returns the result as a page.
func (r *Result) Report() *report.Report {
	page := &report.Report{Title: "repool suggest", Facts: r.Facts, Sections: append([]report.Section{r.overview()}, r.steps()...)}
	if r.Gate != nil {
		gate := r.GateSections()
		page.Sections, page.Details = slices.Insert(page.Sections, 0, gate[0]), gate[1:]
	}
	for i, site := range r.Sites {
		page.Details = append(page.Details, r.detail(site, siteName(i)))
	}
	return page
}

// steps are the sections that follow the sites. The last says what to do next.
func (r *Result) steps() []report.Section {
	all := []report.Section{r.patchSection(), r.buildSection()}
	if r.Comparison != nil {
		all = slices.Concat([]report.Section{r.remediesSection()}, all, []report.Section{r.recommendation()})
	}
	return slices.DeleteFunc(all, func(s report.Section) bool { return s.Verdict == nil })
}

// Print writes the report for a terminal. It has details only of the sites that ask for something.
func (r *Result) Print(p report.Printer) {
	const mostDetails = 8
	if r.Gate != nil {
		for _, s := range r.GateSections() {
			p.Section(s)
		}
		return
	}
	fmt.Fprintf(p.Out, "%s\n%s\n\n", r.costSentence(), r.allocationSentence())
	overview := r.overview()
	overview.Verdict = overview.Verdict[2:]
	p.Section(overview)
	for i, site := range r.Sites {
		if site.Answer == advise.Patch || site.Answer != advise.LeaveIt && i < mostDetails {
			p.Section(r.detail(site, siteName(i)))
		}
	}
	for _, s := range r.steps() {
		p.Section(s)
	}
}

func (r *Result) patchSection() report.Section {
	s := report.Section{Name: "patch", Title: "The change"}
	if r.Patch == nil {
		s.Method = "repool patches a site only where it is sure that the program behaves as before."
		switch {
		case r.Asked && r.Failure != "":
			s.Verdict, s.Listing = []string{"No file was changed, because of an error."}, report.Lines(r.Failure)
		case r.Asked:
			s.Verdict = []string{"There is no patch, so no file was changed."}
		case r.Removable(advise.Patch) > 0:
			s.Verdict = []string{"Run this again with --diff to see the patch, or with --fix to write it."}
		}
		if !r.Asked && r.Command != "" && r.Gate == nil {
			s.Verdict = append(s.Verdict, "With --compare, repool measures what a patch and a larger GOGC gain, and recommends one.")
		}
		return s
	}
	s.Method = "It compiles, and so do the tests. The patched runs behaved as the others did, and so did one in the checked mode."
	if r.Comparison == nil {
		s.Method = "It compiles, and so do the tests. Nothing was run. With a command in place of --allocs, repool also measures the gain."
	}
	s.Verdict, s.Listing = r.Patch.Sentences(), report.Diff(r.Patch.Diff)
	if r.PatchFile != "" {
		s.Verdict = append(s.Verdict, "It is saved as "+r.PatchFile+".")
	}
	return s
}
