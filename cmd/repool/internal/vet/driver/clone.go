package driver

import (
	"context"
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/rule"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// offerClones gives a fix to each escaping alias that can safely be copied. No analyzer can,
// since the proof follows the slice into other packages.
func (s target) offerClones(ctx context.Context, findings []finding) error {
	var aliases []*finding
	for i, f := range findings {
		if f.Kind == "escaping-alias" && f.Put != nil && !f.Uncertain {
			aliases = append(aliases, &findings[i])
		}
	}
	if aliases == nil {
		return nil
	}
	patterns := s.patterns
	if len(patterns) == 0 || filepath.Ext(patterns[0]) != ".go" {
		patterns = []string{gocmd.Everything}
	}
	program, err := s.tool.Load(ctx, patterns)
	if err != nil {
		return err
	}
	build := rule.NewBuild(program, source.FilesOf(program))
	leaks := map[*finding]rule.Leak{}
	for _, f := range aliases {
		at, isFound := nodeAt(build.Files, f.position)
		if put, ok := nodeAt(build.Files, *f.Put); ok && isFound {
			leaks[f] = rule.Leak{At: at, Put: put}
		}
	}
	// Each proof counts on the other copies, so it is made again when one of them is refused.
	for proved := false; !proved; {
		proved = true
		for _, f := range aliases {
			leak, ok := leaks[f]
			if !ok {
				continue
			}
			if f.change, err = build.Clone(leak, slices.Collect(maps.Values(leaks))); err != nil {
				delete(leaks, f)
				f.change, proved = source.Change{}, false
			}
		}
	}
	for f := range leaks {
		f.Fix = "Copy it"
	}
	return nil
}

func nodeAt(files []*source.File, at position) (source.Node, bool) {
	for _, f := range files {
		if lines := f.Fset.File(f.FileStart); gocmd.IsOwn(f.Pkg) && source.Relative(f.Name) == at.File && at.Line <= lines.LineCount() && at.Column > 0 {
			return f.NodeAt(lines.LineStart(at.Line) + token.Pos(at.Column-1)), true
		}
	}
	return source.Node{}, false
}
