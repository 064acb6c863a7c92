package stage

import (
	"fmt"
	"go/build"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Matches reports whether an import path fits a pattern, in which ... stands for anything.
func Matches(pattern, path string) bool {
	expression := regexp.QuoteMeta(pattern)
	if start, ok := strings.CutSuffix(expression, `/\.\.\.`); ok {
		expression = start + `(/\.\.\.)?`
	}
	matches, _ := regexp.MatchString("^"+strings.ReplaceAll(expression, `\.\.\.`, ".*")+"$", path) // it fails only for bad UTF-8
	return matches
}

// names reports whether a pattern in a flag of go's takes in p. It may accept a few more.
func (b *Build) names(pattern string, p *Package) bool {
	if !build.IsLocalImport(pattern) {
		return pattern == "all" || pattern == "tool" || pattern == "work" && p.IsMain() || Matches(pattern, p.Path())
	}
	dir, err := b.absolute(pattern)
	isVendored := !p.IsMain() && p.Module.Dir == ""
	return err != nil || Matches(filepath.ToSlash(dir), filepath.ToSlash(p.Dir)) && (!isVendored || strings.Contains(filepath.ToSlash(dir), "/vendor"))
}

// checkDirectoryPatterns fails if a flag names a dependency by its directory, which is another on the stage.
func (b *Build) checkDirectoryPatterns() error {
	for _, a := range b.flags {
		var patterns []string
		if a.Flag == "coverpkg" {
			patterns = strings.Split(a.Value, ",")
		} else if pattern, _, ok := strings.Cut(a.Value, "="); ok && strings.HasSuffix(a.Flag, "flags") {
			patterns = []string{strings.TrimSpace(pattern)}
		}
		for _, pattern := range patterns {
			for _, p := range b.dependencies() {
				if build.IsLocalImport(pattern) && b.names(pattern, p) {
					return fmt.Errorf("-%s names %s, of another module, by its directory. Give its import path", a.Flag, p.Path())
				}
			}
		}
	}
	return nil
}

// Covered returns the directories of the packages that go counts the coverage of. It compiles
// those from the disk, whatever an overlay says.
func (b *Build) Covered() (dirs []string) {
	patterns := b.flags.Last("coverpkg")
	isOn := b.isSet("cover") || b.flags.Last("covermode")+b.flags.Last("coverprofile")+b.flags.Last("test.coverprofile") != ""
	for _, p := range b.Sources() {
		isNamed := patterns != "" && slices.ContainsFunc(strings.Split(patterns, ","), func(pattern string) bool { return b.names(pattern, p) })
		if isNamed || patterns == "" && isOn && (!p.DepOnly || !b.HasTests() && p.IsMain()) {
			dirs = append(dirs, p.Dir)
		}
	}
	return dirs
}
