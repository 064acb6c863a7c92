package present

import (
	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// A Build is what repool go does about the sites in other modules.
type Build struct {
	Sites        []*advise.Site // those that it patches
	NeedsProfile bool
	Diff         string   // of all that it patches, in the user's modules too
	Target       []string // the packages to build
	Against      string   // why the comparison speaks against it, if it does
}

// buildSection says how to get the patches of repool go.
func (r *Result) buildSection() report.Section {
	s := report.Section{Name: "build", Title: "Patching as you build"}
	if b := r.Build; b != nil {
		s.Listing = report.Diff(b.Diff)
		s.Verdict = []string{"In place of \"go build\", \"repool go build\" patches " + unit.Plural(len(b.Sites), "site") + " in your dependencies, and changes no file.",
			"\"repool go --diff build\" prints that patch."}
		switch {
		case b.Against != "":
			s.Verdict = []string{"repool go can patch your dependencies, but do not use it here.", b.Against}
		case b.NeedsProfile && r.Saved == "":
			s.Verdict = append(s.Verdict, "It needs this profile: run this again with --save, and commit "+allocs.SavedName+".")
		}
	}
	if r.Saved != "" {
		s.Verdict = append(s.Verdict, "Wrote "+r.Saved+". Commit it, and \"repool go build\" patches the sites that matter in it.")
	}
	return s
}
