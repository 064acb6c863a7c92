package present

import (
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// A Build is what repool go does about the sites in other modules.
type Build struct {
	Sites        []*advise.Site // those that it patches
	NeedsProfile bool
	Diff         string // of all that it patches, in the user's modules too
	Proof        *Proof // nil if nothing was compared
}

// buildSections say how to get the patches of repool go, and what they gain.
func (r *Result) buildSections() (all []report.Section) {
	s := report.Section{Name: "build", Title: "Patching as you build"}
	if b := r.Build; b != nil {
		if b.Proof != nil {
			proof := b.Proof.section(0)
			proof.Name, proof.Figures[0].Name, proof.Title = "build-proof", "build-proof", "What repool go gains"
			all = append(all, proof)
		}
		s.Code = strings.ReplaceAll(b.Diff, "\r\n", "\n")
		s.Verdict = []string{"Use \"repool go build\" in place of \"go build\". It patches " + unit.Plural(len(b.Sites), "site") + " in your dependencies, and changes no file.",
			"\"repool go --diff build\" prints that patch."}
		switch {
		case b.Proof != nil && b.Proof.Harm() != "":
			s.Verdict = []string{"repool go can patch your dependencies, but here that was a loss: the " + b.Proof.Harm() + " rose."}
		case b.NeedsProfile && r.Saved == "":
			s.Verdict = append(s.Verdict, "It needs this profile: run this again with --save, and commit "+allocs.SavedName+".")
		}
	}
	if r.Saved != "" {
		s.Verdict = append(s.Verdict, "Wrote "+r.Saved+". Commit it, and \"repool go build\" patches the sites that matter in it.")
	}
	if s.Verdict != nil {
		all = append(all, s)
	}
	return all
}
