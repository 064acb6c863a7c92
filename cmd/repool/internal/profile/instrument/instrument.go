// Package instrument turns a go command line into one that builds the same
// program with the probe in its standard library. It changes no file of the
// toolchain's or the user's: all is done with flags and an overlay.
package instrument

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// A Build is an instrumented Command.
type Build struct {
	toolchain *toolchain
	args      []string
}

// Instrument writes the overlay in scratch, which must outlive the Build. The mode
// is that of a binary that is run by hand.
func (c *Command) Instrument(scratch string, mode Mode) (*Build, error) {
	t, err := findToolchain(c.program, c.dir)
	if err != nil {
		return nil, err
	}
	goflags := scanGoflags(t.GOFLAGS)
	o, err := readOverlay(c.dir, lastValue("overlay", slices.Concat(goflags, c.args)))
	if err != nil {
		return nil, err
	}
	if err := o.addProbe(t, scratch); err != nil {
		return nil, err
	}
	overlayFile := filepath.Join(scratch, "overlay.json")
	if err := o.write(overlayFile); err != nil {
		return nil, err
	}
	return &Build{t, c.rewrite(goflags, overlayFile, mode)}, nil
}

// rewrite returns go's arguments. The flags are not put in GOFLAGS, which the
// program would inherit.
func (c *Command) rewrite(goflags []argument, overlayFile string, mode Mode) []string {
	// Of -gcflags and -ldflags, only the last that matches a package counts. So
	// each of the user's is amended, or followed by the probe's own.
	const unsanitized = "-gcflags=" + probePackage + "=-race=false -msan=false -asan=false"
	link := " -s=false" // pools are named from the symbol table
	if !c.Runs() {
		link += " -X=" + probePackage + ".builtMode=" + string(mode)
	}

	var args []string
	if c.dir != "" {
		args = []string{"-C", c.dir}
	}
	args = append(args, c.verb, "-overlay="+overlayFile, unsanitized, "-ldflags="+link)
	if c.verb == "test" && lastValue("count", slices.Concat(goflags, c.args)) == "" {
		args = append(args, "-count=1") // a cached result would record nothing
	}
	for _, a := range goflags {
		if a.flag == "ldflags" {
			args = append(args, "-ldflags="+a.value+link)
		}
	}
	for _, a := range c.args {
		switch a.flag {
		case "overlay":
		case "ldflags":
			args = append(args, "-ldflags="+a.value+link)
		case "gcflags":
			args = append(append(args, a.words...), unsanitized)
		default:
			args = append(args, a.words...)
		}
	}
	return args
}

// Cmd returns a command whose processes each save a file in the directory records.
func (b *Build) Cmd(mode Mode, records string) *exec.Cmd {
	cmd := exec.Command(b.toolchain.program, b.args...)
	cmd.Env = slices.Concat(os.Environ(), b.toolchain.env, []string{OutputVariable + "=" + records, modeVariable + "=" + string(mode)})
	return cmd
}
