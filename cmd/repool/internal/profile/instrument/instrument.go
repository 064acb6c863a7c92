// Package instrument turns a go command line into one that builds the same
// program with the probe in its standard library. It changes no file of the
// toolchain's or the user's: all is done with flags and an overlay.
package instrument

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// The variables that the probe reads.
const (
	OutputVariable = "REPOOL_PROFILE"
	modeVariable   = "REPOOL_PROFILE_MODE"
)

// A Mode is what the probe does.
type Mode string

const (
	Count    Mode = "count"
	Check    Mode = "check" // and count
	PoolsOn  Mode = "on"    // only measure the process
	PoolsOff Mode = "off"   // the same, while every Put drops its value
)

// releases are those whose sync and runtime packages the probe is known to fit.
var releases = []string{"go1.26", "go1.27"}

// A Build is an instrumented command.
type Build struct {
	tool *gocmd.Go
	args []string
}

// Instrument writes the overlay in scratch, which must outlive the Build. The mode
// is that of a binary that is run by hand.
func Instrument(ctx context.Context, line *gocmd.Line, scratch string, mode Mode) (*Build, error) {
	tool, err := line.Go(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(releases, tool.Release()) {
		return nil, fmt.Errorf("cannot instrument %s: this repool knows %s", tool.GOVERSION, strings.Join(releases, " and "))
	}
	if tool, err = tool.ForStandardOverlay(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(line.Packages(), func(p string) bool { return strings.Contains(p, "@") }) {
		// go would switch to the toolchain that such a module asks for, and the overlay
		// is for this one. It now refuses, and says which it needs.
		tool = tool.With()
		tool.Env = slices.Concat(tool.Env, []string{"GOTOOLCHAIN=local"})
	}
	cover, err := coverFlag(ctx, tool, line)
	if err != nil {
		return nil, err
	}
	files, err := probeFiles(tool)
	if err != nil {
		return nil, err
	}
	overlay, err := tool.Overlay.Save(scratch, files)
	if err != nil {
		return nil, err
	}
	return &Build{tool, rewrite(line, tool.Defaults(), overlay, cover, mode)}, nil
}

// rewrite returns go's arguments, with cover in place of the user's -coverpkg. The flags are not put in GOFLAGS, which the
// program would inherit.
func rewrite(line *gocmd.Line, goflags gocmd.Arguments, overlay, cover string, mode Mode) []string {
	// Of -gcflags and -ldflags, only the last that matches a package counts. So
	// each of the user's is amended, or followed by the probe's own.
	const unsanitized = "-gcflags=" + probePackage + "=-race=false -msan=false -asan=false"
	link := " -s=false" // pools are named from the symbol table
	if !line.Runs() {
		link += " -X=" + probePackage + ".builtMode=" + string(mode)
	}

	args := []string{line.Verb, overlay, unsanitized, "-ldflags=" + link}
	if line.Verb == "test" && slices.Concat(goflags, line.Args).Last("count") == "" {
		args = append(args, "-count=1") // a cached result would record nothing
	}
	if cover != "" {
		args = append(args, cover)
	}
	for _, a := range goflags {
		if a.Flag == "ldflags" {
			args = append(args, "-ldflags="+a.Value+link)
		}
	}
	for _, a := range line.Args {
		switch a.Flag {
		case "overlay":
		case "coverpkg":
			if cover == "" {
				args = append(args, a.Words...)
			}
		case "ldflags":
			args = append(args, "-ldflags="+a.Value+link)
		case "gcflags":
			args = append(append(args, a.Words...), unsanitized)
		default:
			args = append(args, a.Words...)
		}
	}
	return args
}

// Cmd returns a command whose processes each save a file in the directory records.
func (b *Build) Cmd(mode Mode, records string) *exec.Cmd {
	cmd := b.tool.Command(context.Background(), b.args...) // package launch stops it
	cmd.Env = append(cmd.Env, OutputVariable+"="+records, modeVariable+"="+string(mode))
	return cmd
}
