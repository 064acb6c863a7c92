package stage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/stage/cache"
)

// Tag is the build tag that shows, in the build info, that a program is patched.
const Tag = "repool.patched"

// compiling are the flags, besides those that choose files, that decide how a package is compiled.
var compiling = strings.Fields("asmflags buildmode gcflags installsuffix p pgo pkgdir toolexec trimpath")

// A Stage is a Build with a patch.
type Stage struct {
	// Go has the workspace in its Env, and an Overlay that has the patch and the user's own.
	Go *gocmd.Go

	build   *Build
	scratch string
	ours    map[string]string // flags that take the place of the user's
}

// Stage prepares the build with a patch. Close removes the files that only it needs.
func (b *Build) Stage(p apply.Patch) (_ *Stage, err error) {
	workspace, err := b.workspace()
	if err != nil {
		return nil, err
	}
	g, move := *b.Go, b.mover(workspace)
	g.Env, g.Overlay = slices.Concat(g.Env, []string{"GOWORK=" + filepath.Join(workspace, "go.work")}), gocmd.Overlay{}
	tags := strings.FieldsFunc(b.flags.Last("tags"), func(r rune) bool { return strings.ContainsRune(`, '"`, r) })
	s := &Stage{Go: &g, build: b, ours: map[string]string{"mod": "vendor", "tags": strings.Join(append(tags, Tag), ",")}}
	for name, replacement := range b.Go.Overlay {
		g.Overlay[move(name)] = replacement
	}
	if b.flags.Last("modfile") != "" { // a workspace refuses that flag
		s.ours["modfile"], g.Overlay[b.Go.GOMOD] = "", cmp.Or(b.Go.Overlay[b.mains[0].GoMod], b.mains[0].GoMod)
	}
	keepsNames := !b.isSet("trimpath") // which gives each file its usual name, wherever it is
	if keepsNames {
		if err := b.keepNames(g.Overlay, move); err != nil {
			return nil, err
		}
	}
	if s.scratch, err = b.Cache.Scratch(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	for i, name := range p.Names() {
		text := withOldLines(p[name].Old, p[name].New)
		if keepsNames {
			text = withName(name, text)
		}
		g.Overlay[move(name)] = numbered(s.scratch, i, name)
		if err := os.WriteFile(g.Overlay[move(name)], text, 0o666); err != nil {
			return nil, err
		}
	}
	flag, err := g.Overlay.Save(s.scratch, nil)
	if s.ours["overlay"] = strings.TrimPrefix(flag, "-overlay="); err == nil && b.Line.Runs() {
		s.ours["exec"], err = b.execFlag()
	}
	return s, err
}

// Close removes the stage's own files.
func (s *Stage) Close() { _ = os.RemoveAll(s.scratch) } // the cache is trimmed of what is left

func numbered(dir string, i int, name string) string {
	return filepath.Join(dir, fmt.Sprintf("%d-%s", i, filepath.Base(name)))
}

// keepNames lays a copy over each Go file of a dependency, which says where the file really is.
// Stack traces would otherwise lead into the cache.
func (b *Build) keepNames(overlay gocmd.Overlay, move func(string) string) error {
	byModule, embedded := map[string]map[string]digest{}, b.Embedded()
	for _, p := range b.dependencies() {
		if byModule[p.Module.Path] == nil {
			byModule[p.Module.Path] = map[string]digest{}
		}
		for _, name := range p.absolute(p.GoFiles) {
			if !embedded[name] {
				byModule[p.Module.Path][name] = b.digests[name]
			}
		}
	}
	for _, files := range byModule {
		names := slices.Sorted(maps.Keys(files))
		dir, err := cache.Entry(b.Cache, "named", files, func(dir string) error {
			for i, name := range names {
				text, err := b.ReadFile(name)
				if err == nil {
					err = os.WriteFile(numbered(dir, i, name), withName(name, text), 0o666)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, name := range names {
			overlay[move(name)] = numbered(dir, i, name)
		}
	}
	return nil
}

// execFlag returns the -exec that gives a program the user's GOWORK back. It may run go itself.
func (b *Build) execFlag() (string, error) {
	if _, err := exec.LookPath("env"); err != nil {
		return "", errors.New("go run and go test need the program env")
	}
	restore := "-u GOWORK"
	if theirs, ok := os.LookupEnv("GOWORK"); ok {
		quote := "'"
		if strings.Contains(theirs, quote) {
			quote = `"`
		}
		restore = quote + "GOWORK=" + theirs + quote
	}
	theirs := b.flags.Last("exec")
	if usual := "go_" + b.Go.GOOS + "_" + b.Go.GOARCH + "_exec"; theirs == "" && (b.Go.GOOS != runtime.GOOS || b.Go.GOARCH != runtime.GOARCH) {
		if _, err := exec.LookPath(usual); err == nil { // go would have used it
			theirs = usual
		}
	}
	return strings.TrimSpace("env " + restore + " " + theirs), nil
}

// arguments returns the flags that go needs for the stage, except for the named ones.
func (s *Stage) arguments(except ...string) (args gocmd.Arguments) {
	for _, flag := range slices.Sorted(maps.Keys(s.ours)) {
		if !slices.Contains(except, flag) {
			args = append(args, gocmd.Flag(flag, s.ours[flag]))
		}
	}
	return args
}

// Flags returns the words of those that go needs for the stage, except for the named ones.
func (s *Stage) Flags(except ...string) []string { return s.arguments(except...).Words() }

// Line returns the user's command line, with the stage's flags and its workspace.
func (s *Stage) Line() *gocmd.Line {
	line := *s.build.Line
	line.Args, line.Env = s.arguments(), s.Go.Env
	for i, a := range s.build.Line.Args {
		if value, ok := s.ours[a.Flag]; ok && i < s.build.read { // it stays, since a flag ends go test's list of packages
			a = gocmd.Flag(a.Flag, value)
		}
		line.Args = append(line.Args, a)
	}
	return &line
}

// Compile compiles the packages, as the command will. What the compiler says is a [gocmd.Failure].
func (s *Stage) Compile(ctx context.Context) error {
	b := s.build
	_, err := s.Go.Output(ctx, b.listing(slices.Concat(b.Go.Flags, b.words(compiling...), s.Flags("exec"), []string{"-export", "-f={{/**/}}"})...)...)
	return err
}

// CheckSame fails unless go finds the same program on the stage as without it.
func (s *Stage) CheckSame(ctx context.Context) error {
	staged, err := s.build.list(ctx, s.Go, slices.Concat(s.build.Go.Flags, s.Flags("exec")))
	if err != nil {
		return err
	}
	shapes := map[string]string{}
	for _, p := range staged {
		shapes[p.ImportPath] = p.shape()
	}
	for _, p := range s.build.Packages {
		if !p.Standard && shapes[p.ImportPath] != p.shape() {
			return fmt.Errorf("go would build %s in another way from repool's workspace", p.ImportPath)
		}
	}
	return nil
}

// shape is what must not differ on the stage.
func (p *Package) shape() string {
	shape := fmt.Sprint(p.DepOnly, p.DefaultGODEBUG)
	if !p.isTestMain() {
		shape += fmt.Sprint(p.GoFiles, p.CgoFiles, p.SFiles, p.EmbedFiles)
	}
	if m := p.Module; m != nil {
		from := cmp.Or(m.Replace, m)
		shape += fmt.Sprint([]string{m.Path, m.Version, m.GoVersion, from.Path, from.Version})
	}
	return shape
}
