package advise

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
	"github.com/repool-go/repool/cmd/repool/internal/rule"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// Whole returns the sites of a program that is patched as it is built: those that matter in the
// samples, and then those that always pay, which have no Bytes. It makes every module of
// the program the user's own, except those whose code package contract speaks for.
func Whole(program *gocmd.Program, samples []allocs.Sample) []*Site {
	for _, p := range program.Packages {
		if m := p.Module; m != nil {
			m.Main = m.Path != source.Library && (m.Main || !isCompressor(m.Path))
		}
	}
	index := locate.NewIndex(program, false, func(*packages.Package) bool { return true })
	build := rule.NewBuild(program, index.Files)
	build.NamesPools = true
	sites := sitesIn(build, index, samples, allocs.CPU{}).Sites
	for n, o := range build.AlwaysPay() {
		at := Position{File: n.File.Name, Line: n.Line()}
		i := slices.IndexFunc(sites, func(s *Site) bool { return s.File == at.File && s.Line == at.Line && s.Bytes > 0 })
		if i < 0 {
			sites = append(sites, &Site{Position: at, Answer: Patch, Cure: o.Cure, Change: o.Change, AlwaysPays: true})
			continue
		}
		s := sites[i]
		if s.AlwaysPays = true; s.Answer != Patch { // it was seldom run in the profile
			s.Answer, s.Cure, s.Change, s.Refusal = Patch, o.Cure, o.Change, nil
		}
	}
	return sites
}

// MayAlwaysPay reports whether a package with these imports can have a site that always pays.
func MayAlwaysPay(imports []string) bool {
	return slices.ContainsFunc(imports, func(path string) bool {
		path, _, _ = strings.Cut(path, " ")
		return contract.Codecs[path] != nil || path == "archive/zip" || isCompressor(path)
	})
}

// isCompressor reports whether a path is in another module that package contract has compressors of.
func isCompressor(path string) bool {
	for _, row := range contract.Resettables {
		if row.Module != "" && strings.HasPrefix(path+"/", row.Module+"/") {
			return true
		}
	}
	return false
}

// PatchedInBuild ends the advice for a site in a dependency that repool go patches.
func (s *Site) PatchedInBuild() {
	s.Advice[len(s.Advice)-1] = "repool go build makes this change as it builds your program, with no fork of that module."
}

// RefusedInBuild says why repool go does not patch a site in a dependency.
func (s *Site) RefusedInBuild(why string) {
	s.Advice = slices.Insert(s.Advice, len(s.Advice)-1, "repool go has no patch for it, because "+why+".")
}

// replacements are packages that do the job of a function, and that already pool.
var replacements = map[string]string{
	"github.com/gorilla/handlers.CompressHandler": "github.com/klauspost/compress/gzhttp",
}

// replacementFor returns a sentence that names a replacement for a function, or none.
func replacementFor(function string) []string {
	for start, replacement := range replacements {
		if strings.Contains(function, start) {
			return []string{replacement + " does the same job, and already pools."}
		}
	}
	return nil
}
