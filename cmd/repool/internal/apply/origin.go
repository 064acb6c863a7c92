package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// unreleased is the version to require of a module that a replace line supplies.
const unreleased = "v0.0.0"

// A MissingLibraryError means that the go command has nowhere to get the library from.
type MissingLibraryError struct {
	Command string // what the user can run to mend that
	cause   error
}

func (e *MissingLibraryError) Error() string {
	why := "is not published yet"
	if e.cause != nil {
		why = fmt.Sprintf("cannot be fetched (%v)", e.cause)
	}
	return fmt.Sprintf("the patch imports %s, which %s. Point your module at a clone of repool, and run this again:\n\t%s", source.Library, why, e.Command)
}

// An origin is where a module gets the library from.
type origin struct {
	version string         // to require
	replace module.Version // its Path is empty if there is no replace line; a directory is absolute
}

// originFor returns the origin that m names. If it names none, that of the workspace or of
// another of the user's modules serves, or else the release that this command is of.
func originFor(m gocmd.Module, own []gocmd.Module, workFile string) (origin, error) {
	candidates := []gocmd.Module{m}
	if workFile != "" {
		candidates = append(candidates, gocmd.Module{GoMod: workFile, Dir: filepath.Dir(workFile)})
	}
	for _, c := range append(candidates, own...) {
		if c.Path == source.Library { // the workspace uses a clone
			return origin{unreleased, module.Version{Path: c.Dir}}, nil
		}
		replaces, err := gocmd.Replaces(c.GoMod, c.Dir)
		if err != nil {
			return origin{}, err
		}
		if i := slices.IndexFunc(replaces, replacesLibrary); i >= 0 {
			return origin{cmp.Or(replaces[i].Old.Version, unreleased), replaces[i].New}, nil
		}
	}
	return origin{version: release()}, nil
}

func replacesLibrary(r *modfile.Replace) bool { return r.Old.Path == source.Library }

// LibraryVersion returns the version of the library that this command was built with.
func LibraryVersion() string { return cmp.Or(release(), unreleased) }

// release returns the version of the library that this command was released with, or "".
// Tests replace it.
var release = func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Path == source.Library && dep.Replace == nil && dep.Sum != "" {
				return dep.Version
			}
		}
	}
	return ""
}

// sums downloads the library, and returns its lines for go.sum. A directory has none.
func (o origin) sums(ctx context.Context, g *gocmd.Go) ([]string, error) {
	wanted := cmp.Or(o.replace, module.Version{Path: source.Library, Version: o.version})
	if wanted.Version == "" {
		return nil, nil
	}
	// In a module of the user's, go would write to its go.sum.
	scratch, err := os.MkdirTemp("", "repool-mod-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary directory
	if err := os.WriteFile(filepath.Join(scratch, "go.mod"), []byte("module scratch\n"), 0o666); err != nil {
		return nil, err
	}
	outside := *g
	outside.Dir, outside.Env = scratch, slices.Concat(g.Env, []string{"GOWORK=off"})
	out, err := outside.Output(ctx, "mod", "download", "-modfile=go.mod", "-json", wanted.String())
	var got struct{ Error, Sum, GoModSum string }
	if json.Unmarshal(out, &got) == nil && got.Error != "" {
		err = errors.New(got.Error)
	}
	if err != nil {
		return nil, err
	}
	name := wanted.Path + " " + wanted.Version
	return []string{name + " " + got.Sum + "\n", name + "/go.mod " + got.GoModSum + "\n"}, nil
}

func missingLibrary(m gocmd.Module, cause error) error {
	clone := "PATH"
	// Unless it was built with -trimpath, this binary knows the clone that it came from.
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		dir := filepath.Join(file, "../../../../..")
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil && modfile.ModulePath(text) == source.Library {
			clone = dir
		}
	}
	words := []string{"go", "mod", "edit", "-replace", source.Library + "=" + clone}
	if file := source.Relative(m.GoMod); file != "go.mod" {
		words = append(words, file)
	}
	for i, word := range words {
		if strings.ContainsAny(word, " '\"$`&;|<>()*?") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return &MissingLibraryError{strings.Join(words, " "), cause}
}
