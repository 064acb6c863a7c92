package patch

import (
	"fmt"
	"go/token"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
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

	// The lines that would mean something else, or be rejected. Their files are kept at the old version.
	Loops, Formats []token.Position
}

func (r Raise) isModule() bool { return filepath.Ext(r.File) == ".mod" }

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
func (r Raise) Explain() []string {
	said := []string{fmt.Sprintf("The patch raises the go line of %s from %s to %s, which repool needs.", Relative(r.File), r.From, r.To)}
	if r.Godebug != "" {
		said[0] += fmt.Sprintf(" It adds \"godebug %s\", so that the runtime and the standard library keep their present defaults.", r.Godebug)
	}
	const loops = "That crosses Go 1.22, where each turn of a for loop gets its own variables. "
	kept := fmt.Sprintf("Their files get the line \"//go:build %s\", which keeps the old rules. Remove it when you have checked them.", r.language())
	switch {
	case len(r.Loops) > 0:
		said = append(said, loops+"These loops capture a variable or take its address, and could change: "+listOf(r.Loops)+". "+kept)
	case r.crosses("go1.22") && r.isModule():
		said = append(said, loops+"No loop was found that keeps a variable beyond its turn.")
	}
	if len(r.Formats) > 0 {
		said = append(said, "From Go 1.24 on, go test rejects a format that is not constant and has no arguments. There are such calls at "+listOf(r.Formats)+". "+kept)
	}
	return said
}

func listOf(places []token.Position) string {
	const most = 8
	var names []string
	for _, at := range places[:min(len(places), most)] {
		names = append(names, fmt.Sprintf("%s:%d", Relative(at.Filename), at.Line))
	}
	if len(places) > most {
		names = append(names, fmt.Sprintf("and %d more", len(places)-most))
	}
	return strings.Join(names, ", ")
}
