// Package present lays the result of repool suggest out as a report, and as JSON.
package present

import (
	"fmt"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// A Result is all that one run found and did.
type Result struct {
	Source report.Fact
	advise.Findings

	Asked   bool           // for a patch
	Patch   *apply.Summary // nil unless one compiles, and has passed its proof
	Proof   *Proof         // nil if nothing was compared
	Build   *Build         // nil unless repool go patches a site in a dependency
	Saved   string         // the file of --save
	Failure string
}

// littleShare is the least of the allocation that is worth a change to a program.
const littleShare = 0.1

// cures are the answers that remove allocation, and the words for how.
var cures = []struct {
	answer advise.Answer
	how    string
}{{advise.Patch, "by a patch"}, {advise.ByHand, "by hand"}, {advise.NotAPool, "without a pool"}, {advise.InDependency, "in a dependency"}}

func (r *Result) share(bytes int64) float64 { return float64(bytes) / float64(max(r.Total, 1)) }

// percent writes a share of the allocation no more exactly than it is known.
func (r *Result) percent(bytes int64) string {
	return fmt.Sprintf("%.0f%%", min(100*r.share(bytes), 99))
}

func (r *Result) removable() (bytes int64) {
	for _, c := range cures {
		bytes += r.Removable(c.answer)
	}
	return bytes
}

// Headline says how much of the allocation can be removed, and how.
func (r *Result) Headline() string {
	var ways []string
	var missing, uncured int64
	for _, c := range cures {
		if bytes := r.Removable(c.answer); r.share(bytes) >= 0.005 {
			ways = append(ways, r.percent(bytes)+" "+c.how)
		}
	}
	for _, s := range r.Sites {
		if s.Answer == advise.NotFound {
			missing += s.Bytes
		}
		if s.Answer == advise.NotAPool || s.Answer == advise.InDependency {
			uncured += s.Bytes - s.Removable
		}
	}
	total, all := unit.Size(r.Total), r.percent(r.removable())
	var but string
	if r.share(missing) >= littleShare {
		but = fmt.Sprintf(", but %s is at sites that this source does not have", r.percent(missing))
	}
	switch {
	case r.Total == 0:
		return "There is nothing to gain: the profile has no allocation."
	case r.share(r.removable()) < littleShare && r.share(uncured) >= 0.5 && but == "":
		return fmt.Sprintf("No pool would help much: %s of the %s allocated is in small values, results or other modules. Only another design would save that.", r.percent(uncured), total)
	case len(ways) == 0 && but != "":
		return fmt.Sprintf("No way was found to remove any of the %s allocated%s.", total, but)
	case len(ways) == 0:
		return fmt.Sprintf("There is little to gain: no way was found to remove any of the %s allocated.", total)
	case r.share(r.removable()) < littleShare && but == "":
		return fmt.Sprintf("There is little to gain: only about %s of the %s allocated can be removed (%s).", all, total, strings.Join(ways, ", "))
	case len(ways) == 1:
		_, how, _ := strings.Cut(ways[0], " ")
		return fmt.Sprintf("About %s of the %s allocated can be removed %s%s.", all, total, how, but)
	}
	return fmt.Sprintf("About %s of the %s allocated can be removed: %s%s.", all, total, strings.Join(ways, ", "), but)
}

// Report returns the result as a page.
func (r *Result) Report() *report.Report {
	page := &report.Report{Title: "repool suggest", Facts: []report.Fact{r.Source}, Sections: []report.Section{r.overview()}}
	if r.Proof != nil {
		page.Sections = append(page.Sections, r.Proof.section(r.share(r.Removable(advise.Patch))))
	}
	if s, ok := r.patchSection(); ok {
		page.Sections = append(page.Sections, s)
	}
	page.Sections = append(page.Sections, r.buildSections()...)
	for i := range r.Sites {
		page.Details = append(page.Details, r.detail(i))
	}
	return page
}

// Print writes the report for a terminal. It ends with what to do next, and has
// details only of the sites that ask for something.
func (r *Result) Print(p report.Printer) {
	const mostDetails = 8
	page := r.Report()
	fmt.Fprintf(p.Out, "%s\n\n", r.Headline())
	overview := page.Sections[0]
	overview.Verdict = overview.Verdict[1:]
	p.Section(overview)
	for i, detail := range page.Details {
		if answer := r.Sites[i].Answer; answer == advise.Patch || answer != advise.LeaveIt && i < mostDetails {
			detail.Code = "" // the title has the place
			p.Section(detail)
		}
	}
	for _, s := range page.Sections[1:] {
		s.Code = ""
		p.Section(s)
	}
}

func (r *Result) patchSection() (report.Section, bool) {
	s := report.Section{Name: "patch", Title: "The change"}
	if r.Patch == nil {
		s.Method = "repool patches a site only where it is sure that the program behaves as before."
		switch {
		case r.Asked && r.Failure != "":
			s.Verdict, s.Code = []string{"No file was changed, because of an error."}, r.Failure
		case r.Asked:
			s.Verdict = []string{"There is no patch, so no file was changed."}
		case r.Removable(advise.Patch) > 0:
			s.Verdict = []string{"Run this again with --diff to see the patch, or with --fix to write it."}
		}
		return s, s.Verdict != nil
	}
	s.Method = "It compiles, and so do the tests."
	if r.Proof == nil {
		s.Method += " Nothing was run. With a command in place of --allocs, repool also measures the gain."
	}
	s.Verdict, s.Code = r.Patch.Sentences(), strings.ReplaceAll(r.Patch.Diff, "\r\n", "\n")
	return s, true
}
