// Package stage runs a go command with a patch of any of its packages, and changes no file of
// the user's or of the module cache.
//
// An overlay alone cannot do that: go refuses one in the module cache, and the patch needs the
// library. A replace line would take the module's version out of the build info. So go is given a
// workspace in the cache. It uses the user's modules, and its vendor directory has a link to each
// other module, and the library. The patch is an overlay on that.
package stage

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/stage/cache"
)

// A Build is a go command, and the packages that it would compile.
type Build struct {
	Go       *gocmd.Go
	Line     *gocmd.Line
	Cache    *cache.Cache
	Patterns []string
	Packages []*Package

	flags   gocmd.Arguments // those that go reads, after those of GOFLAGS
	read    int             // how many of Line.Args go reads
	mains   []Module
	digests map[string]digest // of the Go files outside the standard library, and of the user's overlay
}

// Open lists the packages of a command. An error says why it cannot be patched.
func Open(ctx context.Context, line *gocmd.Line) (b *Build, err error) {
	b = &Build{Line: line}
	if b.Patterns, b.read, err = line.Split(); err != nil {
		return nil, err
	}
	ownPart := *line
	ownPart.Args = line.Args[:b.read]
	if b.Go, err = ownPart.Go(ctx); err != nil {
		return nil, err
	}
	b.flags = slices.Concat(b.Go.Defaults(), ownPart.Args)
	if err := cmp.Or(b.checkSupported(), b.Go.CheckReadable()); err != nil {
		return nil, err
	}
	if b.Cache, err = cache.Open(); err != nil {
		return nil, err
	}
	out, err := b.Go.Output(ctx, slices.Concat([]string{"list", "-m", "-json"}, b.Go.Flags, b.words("overlay"))...)
	if err != nil {
		return nil, err
	}
	if b.mains, err = gocmd.DecodeAll[Module](out); err != nil {
		return nil, err
	}
	for i, m := range b.mains {
		if b.mains[i].GoMod, err = b.absolute(m.GoMod); err != nil { // it may be as -modfile gave it
			return nil, err
		}
	}
	if b.Packages, err = b.list(ctx, b.Go, slices.Concat(b.Go.Flags, b.words("overlay"))); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(b.Packages, func(p *Package) bool { return p.ImportPath == "plugin" }) {
		return nil, errors.New("the program may load plugins, which would not fit its patched packages")
	}
	return b, cmp.Or(b.checkDirectoryPatterns(), b.hashFiles())
}

// Close trims the cache, if the build has added to it.
func (b *Build) Close() {
	if b.Cache.Grown {
		b.Cache.Trim(cache.Limit)
	}
}

func (b *Build) checkSupported() error {
	switch mode := b.flags.Last("buildmode"); {
	case slices.ContainsFunc(b.Patterns, func(p string) bool {
		return strings.Contains(p, "@") && filepath.Ext(p) != ".go" && !filepath.IsAbs(p) && p[0] != '.'
	}):
		return errors.New("a package with @version is built outside any module. Run this in a clone of it")
	case b.Go.GOMOD == "" && b.Go.GOWORK == "":
		return errors.New("there is no go.mod here")
	case mode == "plugin" || mode == "shared" || b.isSet("linkshared"):
		return errors.New("other programs share this code, and their source cannot be read")
	case cmp.Or(b.flags.Last("compiler"), "gc") != "gc":
		return errors.New("the library needs the standard compiler")
	}
	return nil
}

// HasTests reports whether the packages are built with their tests.
func (b *Build) HasTests() bool { return b.Line.Verb == "test" }

// isSet reports whether a flag is given, and is not false.
func (b *Build) isSet(flag string) (on bool) {
	for _, a := range b.flags {
		if a.Flag == flag {
			on = !slices.Contains([]string{"0", "f", "false"}, strings.ToLower(a.Value))
		}
	}
	return on
}

// words returns the named flags, as they were typed.
func (b *Build) words(flags ...string) (words []string) {
	for _, a := range b.Line.Args[:b.read] {
		if slices.Contains(flags, a.Flag) {
			words = append(words, a.Words...)
		}
	}
	return words
}

func (b *Build) absolute(name string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	return filepath.Abs(filepath.Join(b.Go.Dir, name))
}
