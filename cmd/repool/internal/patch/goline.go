package patch

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/internal/lab/unit"
)

// The versions that the go command assumes where there is no go line.
const (
	impliedModule    = "1.16"
	impliedWorkspace = "1.18"
)

// A Raise is a go line that a patch makes higher.
type Raise struct {
	File     string // go.mod or go.work
	From, To string // such as 1.21
	Godebug  string // the setting that was added to keep the old defaults, or empty
}

func (r Raise) crosses(release string) bool {
	return version.Compare("go"+r.From, release) < 0 && version.Compare("go"+r.To, release) >= 0
}

// keepDefaults returns the raise from one version to another, or nil. The go line
// also chooses the GODEBUG defaults, such as how http.ServeMux reads a pattern.
// So it adds a godebug line that keeps them.
func keepDefaults(file, from, to string, have []*modfile.Godebug, add func(key, value string) error) (*Raise, error) {
	if from == to {
		return nil, nil
	}
	r := &Raise{File: file, From: from, To: to}
	defaults := version.Lang("go" + from)
	if defaults == version.Lang("go"+to) || slices.ContainsFunc(have, func(d *modfile.Godebug) bool { return d.Key == "default" }) {
		return r, nil
	}
	if first := "go1.20"; version.Compare(defaults, first) < 0 { // older ones have its defaults
		defaults = first
	}
	r.Godebug = "default=" + defaults
	return r, add("default", defaults)
}

// placeAfterGoLine moves a line that was added at the end of a file to where a
// reader would look for it. A line in a block stays.
func placeAfterGoLine(file *modfile.FileSyntax, line *modfile.Line) {
	at := slices.Index(file.Stmt, modfile.Expr(line))
	if at < 0 {
		return
	}
	file.Stmt = slices.Delete(file.Stmt, at, at+1)
	after := 0
	for i, stmt := range file.Stmt {
		if l, ok := stmt.(*modfile.Line); ok && len(l.Token) > 0 && (l.Token[0] == "go" || l.Token[0] == "toolchain") {
			after = i + 1
		}
	}
	file.Stmt = slices.Insert(file.Stmt, after, modfile.Expr(line))
}

func readWorkspace(file string) (*modfile.WorkFile, []byte, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, nil, err
	}
	work, err := modfile.ParseWork(file, text, nil)
	return work, text, err
}

// raiseWorkspace makes the go line of go.work as high as that of a module in it.
func (p Patch) raiseWorkspace(file, to string) (*Raise, error) {
	work, old, err := readWorkspace(file)
	if err != nil {
		return nil, err
	}
	from := impliedWorkspace
	if work.Go != nil {
		from = work.Go.Version
	}
	if version.Compare("go"+from, "go"+to) >= 0 {
		return nil, nil
	}
	if err := work.AddGoStmt(to); err != nil {
		return nil, err
	}
	raise, err := keepDefaults(file, from, to, work.Godebug, work.AddGodebug)
	if raise != nil && raise.Godebug != "" {
		placeAfterGoLine(work.Syntax, work.Godebug[len(work.Godebug)-1].Syntax)
	}
	p.put(file, old, withLineEndsOf(old, modfile.Format(work.Syntax)))
	return raise, err
}

// Explain says what the raise means for the program, in sentences.
func (r Raise) Explain(program *gocmd.Program) []string {
	said := []string{fmt.Sprintf("The patch raises the go line of %s from %s to %s, which repool needs.", Relative(r.File), r.From, r.To)}
	if r.Godebug != "" {
		said[0] += fmt.Sprintf(" It adds \"godebug %s\", so that the runtime and the standard library keep their present defaults.", r.Godebug)
	}
	if !r.crosses("go1.22") || filepath.Ext(r.File) != ".mod" {
		return said
	}
	const change = "That crosses Go 1.22, where each turn of a for loop gets its own variables. "
	loops := capturingLoops(program, filepath.Dir(r.File))
	if len(loops) == 0 {
		return append(said, change+"No loop of this build captures its variable or takes its address, so none changes.")
	}
	const most = 10
	list := strings.Join(loops[:min(len(loops), most)], ", ")
	if len(loops) > most {
		list += fmt.Sprintf(", and %d more", len(loops)-most)
	}
	return append(said, change+fmt.Sprintf("A loop that captures its variable, or takes its address, may behave differently. Check %s: %s.",
		unit.Plural(len(loops), "such loop"), list))
}

// CheckTests fails if the raises would make go test reject a package. From Go 1.24
// on, the vet check in go test refuses a format that is not constant and has no arguments.
func (p Patch) CheckTests(ctx context.Context, g *gocmd.Go, raises []Raise) error {
	var rejected []string
	for _, r := range raises {
		if !r.crosses("go1.24") || filepath.Ext(r.File) != ".mod" {
			continue
		}
		pkgs, err := g.List(ctx, []string{filepath.Join(filepath.Dir(r.File), "...")})
		if err != nil {
			return err
		}
		_, err = g.With(p.BuildFlags()...).OnPackages(ctx, []string{"vet", "-printf"}, p.Contents(), pkgs.Sound())
		said, failed := errors.AsType[gocmd.Failure](err)
		if err != nil && !failed {
			return err
		}
		for line := range strings.Lines(string(said)) {
			if strings.Contains(line, "non-constant format string") {
				rejected = append(rejected, strings.TrimSpace(line))
			}
		}
	}
	if len(rejected) == 0 {
		return nil
	}
	return fmt.Errorf("the patch must raise the go line to %s, and go test would then reject these calls. Give each a \"%%s\" format, and run this again:\n\t%s",
		raises[0].To, strings.Join(rejected, "\n\t"))
}
