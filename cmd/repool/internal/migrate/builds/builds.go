// Package builds reads the user's modules: first as they build here, and then for
// other platforms and build tags, until each file that matters has been read.
package builds

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Source is what has been read.
type Source struct {
	Program *gocmd.Program // the user's own build
	Files   []*source.File // once for each build that has been read
	Unread  []*Unread

	tool   *gocmd.Go
	others []*reading
	codes  map[*gocmd.Program]*Code
}

// A reading is some packages in one more build.
type reading struct {
	build
	dirs  []string
	sound map[string]bool // the IDs of those that compile
}

// Read reads the build that g would make.
func Read(ctx context.Context, g *gocmd.Go) (*Source, error) {
	program, err := g.Load(ctx, []string{gocmd.Everything})
	if err != nil {
		return nil, err
	}
	s := &Source{Program: program, Files: filesOf(program), tool: g, codes: map[*gocmd.Program]*Code{}}
	// Nothing can be checked in a package that does not compile with its tests.
	broken := map[string]bool{}
	for _, p := range program.Packages {
		broken[p.Dir] = broken[p.Dir] || p.IllTyped
	}
	read := map[string]bool{}
	for _, f := range s.Files {
		read[f.Name] = !broken[f.Pkg.Dir]
	}
	if s.Unread, err = findUnread(ctx, g, read); err != nil {
		return nil, err
	}
	for _, u := range s.Unread {
		if broken[u.Dir] {
			u.Why = inBrokenPackage
		}
	}
	return s, nil
}

// ReadMore reads the unread files that matter, and reports whether there were any.
// Those that no build can read stay in Unread, with the reason.
func (s *Source) ReadMore(ctx context.Context, matters func(*Unread) bool) (bool, error) {
	i := slices.IndexFunc(s.Unread, func(u *Unread) bool { return u.Why == "" && matters(u) })
	if i < 0 {
		return false, nil
	}
	b, ok := buildFor(s.Unread[i], ownBuild(s.tool))
	if !ok {
		s.Unread[i].Why = "is in no build that this go command can make"
		s.Unread[i].Outside = slices.ContainsFunc(s.Unread[i].tags, isPastRelease) // the library rules those out
		return true, nil
	}
	r := &reading{build: b, sound: map[string]bool{}}
	for _, u := range s.Unread[i:] {
		if u.Why == "" && b.has(u) && matters(u) {
			u.Why = "does not compile with " + b.String() // unless it is read below
			r.dirs = append(r.dirs, u.Dir)
		}
	}
	r.dirs = slices.Compact(slices.Sorted(slices.Values(r.dirs)))
	program, err := b.tool(s.tool).Load(ctx, r.dirs)
	if err != nil { // such as a platform that go does not have
		return true, ctx.Err()
	}
	program.Packages = slices.DeleteFunc(program.Packages, func(p *packages.Package) bool { return p.IllTyped })
	for _, p := range program.Packages {
		r.sound[p.ID] = true
	}
	for _, f := range filesOf(program) {
		s.Files = append(s.Files, f)
		s.Unread = slices.DeleteFunc(s.Unread, func(u *Unread) bool { return u.Name == f.Name && !u.inBrokenPackage() })
	}
	s.others = append(s.others, r)
	return true, nil
}

// ReadFile returns a file as it was read.
func (s *Source) ReadFile(name string) ([]byte, error) {
	for _, f := range s.Files {
		if f.Name == name {
			return f.Program.ReadFile(name)
		}
	}
	return s.Program.ReadFile(name)
}

// CheckOthers fails with a [gocmd.Failure] if p breaks the types of a build that is not the user's own.
func (s *Source) CheckOthers(ctx context.Context, p apply.Patch) error {
	for _, r := range s.others {
		program, err := r.tool(s.tool).With(p.BuildFlags()...).LoadWith(ctx, p.Contents(), r.dirs)
		if err != nil {
			return errors.Join(ctx.Err(), err)
		}
		var fault *packages.Error // a package may be ill typed through one that is new to the build
		for _, pkg := range program.Packages {
			if len(pkg.Errors) > 0 {
				fault = &pkg.Errors[0]
			}
			if pkg.IllTyped && r.sound[pkg.ID] {
				return gocmd.Failure(fmt.Sprintf("%v, with %s", fault, r.build))
			}
		}
	}
	return nil
}

// filesOf returns each of the user's files once, with its tests' view of it.
func filesOf(program *gocmd.Program) []*source.File {
	byName := map[string]*source.File{}
	for _, p := range program.Packages {
		if !gocmd.IsOwn(p) {
			continue
		}
		for _, syntax := range p.Syntax {
			f := source.NewFile(program, p, syntax)
			if seen := byName[f.Name]; filepath.Dir(f.Name) == p.Dir && (seen == nil || len(seen.Pkg.Syntax) < len(p.Syntax)) {
				byName[f.Name] = f
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *source.File) int { return strings.Compare(a.Name, b.Name) })
}
