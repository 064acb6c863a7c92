package patch

import (
	"context"
	"errors"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// language returns the release that a build constraint can keep a file at. None goes below 1.21.
func (r Raise) language() string {
	return slices.MaxFunc([]string{"go1.21", version.Lang("go" + r.From)}, version.Compare)
}

// keepLanguage finds the files that a raise would change, and keeps them at the old version.
func (p Patch) keepLanguage(ctx context.Context, g *gocmd.Go, program *gocmd.Program, r *Raise) (err error) {
	if !r.isModule() {
		return nil
	}
	dir := filepath.Dir(r.File)
	if r.crosses("go1.22") {
		r.Loops = capturingLoops(program, dir)
	}
	if r.crosses("go1.24") {
		if r.Formats, err = p.rejectedFormats(ctx, g, dir); err != nil {
			return err
		}
	}
	done := map[string]bool{}
	for _, at := range slices.Concat(r.Loops, r.Formats) {
		f, patched := p[at.Filename]
		if !patched {
			if f.Old, err = os.ReadFile(at.Filename); err != nil {
				return err
			}
			f.New = f.Old
		}
		if !done[at.Filename] {
			if f.New, err = constrain(f.New, r.language()); err != nil {
				return err
			}
			p[at.Filename], done[at.Filename] = f, true
		}
	}
	return nil
}

var formatFinding = regexp.MustCompile(`(?m)^(.+\.go):(\d+):\d+: non-constant format string`)

// rejectedFormats returns the calls in a module that the vet check of go test rejects after p.
func (p Patch) rejectedFormats(ctx context.Context, g *gocmd.Go, moduleDir string) (calls []token.Position, err error) {
	inModule := g.With(p.BuildFlags()...)
	inModule.Dir = moduleDir
	pkgs, err := inModule.List(ctx, []string{"./..."})
	if err != nil {
		return nil, err
	}
	_, err = inModule.OnPackages(ctx, []string{"vet", "-printf"}, p.Contents(), pkgs.Sound())
	said, failed := errors.AsType[gocmd.Failure](err)
	if err != nil && !failed {
		return nil, err
	}
	for _, finding := range formatFinding.FindAllStringSubmatch(string(said), -1) {
		at := token.Position{Filename: finding[1]}
		if at.Line, _ = strconv.Atoi(finding[2]); !filepath.IsAbs(at.Filename) {
			at.Filename = filepath.Join(moduleDir, at.Filename)
		}
		calls = append(calls, at)
	}
	return calls, nil
}

// constrain adds a release to the build constraint of a file. That sets its language version.
func constrain(text []byte, release string) ([]byte, error) {
	s, err := parse(text)
	if err != nil {
		return nil, err
	}
	var lines []*ast.Comment
	for _, group := range s.Comments {
		for _, c := range group.List {
			if c.Pos() < s.Package && (constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text)) {
				lines = append(lines, c)
			}
		}
	}
	why := "// The constraint above keeps this file at the rules of Go " + strings.TrimPrefix(release, "go") + "."
	if lines == nil {
		top := s.Package
		if s.Doc != nil {
			top = s.Doc.Pos()
		}
		return splice(text, Edit{Start: s.offset(top), End: s.offset(top), New: "//go:build " + release + "\n\n" + why + "\n\n"}), nil
	}
	// The old +build lines count only if they are alone. They go, as they would no longer agree.
	counting := lines
	if at := slices.IndexFunc(lines, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) }); at >= 0 {
		counting = lines[at : at+1]
	}
	all := constraint.Expr(&constraint.TagExpr{Tag: release})
	for _, c := range slices.Backward(counting) {
		e, err := constraint.Parse(c.Text)
		if err != nil {
			return nil, err
		}
		all = &constraint.AndExpr{X: e, Y: all}
	}
	var edits []Edit
	for i, c := range lines {
		e := Edit{Start: s.offset(c.Pos()), End: s.endOfLine(s.offset(c.Pos())), New: "//go:build " + all.String() + "\n\n" + why}
		if i > 0 {
			e.Start, e.New = lineStart(text, e.Start)-1, ""
		}
		edits = append(edits, e)
	}
	return splice(text, edits...), nil
}
