package builds

import (
	"bytes"
	"cmp"
	gobuild "go/build"
	"io"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A build is the settings that choose a package's files.
type build struct {
	goos, goarch string
	cgo          bool
	tags         []string
}

// ports has each operating system and each architecture of Go at least once.
var ports = strings.Fields(`linux/amd64 linux/arm64 darwin/arm64 darwin/amd64 windows/amd64 windows/arm64 windows/386
	freebsd/amd64 freebsd/arm64 netbsd/amd64 openbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64 aix/ppc64
	plan9/amd64 js/wasm wasip1/wasm android/arm64 ios/arm64 linux/386 linux/arm linux/loong64 linux/mips linux/mipsle
	linux/mips64 linux/mips64le linux/ppc64 linux/ppc64le linux/riscv64 linux/s390x`)

// mostTags bounds the search for a file's build, which tries each set of its tags.
const mostTags = 10

func ownBuild(g *gocmd.Go) build {
	tags := strings.FieldsFunc(g.Defaults().Last("tags"), func(r rune) bool { return r == ',' || r == ' ' })
	return build{g.GOOS, g.GOARCH, g.CgoEnabled == "1", tags}
}

// buildFor returns a build that has the file, and differs little from own.
func buildFor(u *Unread, own build) (build, bool) {
	free := slices.DeleteFunc(slices.Clone(u.tags), isSetByGo)
	if len(free) > mostTags {
		return build{}, false
	}
	var flips []uint // sets of the free tags, small ones first
	for set := range uint(1) << len(free) {
		flips = append(flips, set)
	}
	slices.SortStableFunc(flips, func(a, b uint) int { return cmp.Compare(bits.OnesCount(a), bits.OnesCount(b)) })

	platforms := []build{own, {goos: own.goos, goarch: own.goarch, cgo: !own.cgo}}
	for _, cgo := range []bool{false, true} {
		for _, port := range ports {
			goos, goarch, _ := strings.Cut(port, "/")
			platforms = append(platforms, build{goos: goos, goarch: goarch, cgo: cgo})
		}
	}
	for _, b := range platforms {
		for _, set := range flips {
			b.tags = slices.Clone(own.tags)
			for i, tag := range free {
				if at := slices.Index(b.tags, tag); set>>i&1 == 1 && at >= 0 {
					b.tags = slices.Delete(b.tags, at, at+1)
				} else if set>>i&1 == 1 {
					b.tags = append(b.tags, tag)
				}
			}
			if b.has(u) {
				return b, true
			}
		}
	}
	return build{}, false
}

// isSetByGo reports whether a tag follows from the platform or the toolchain.
func isSetByGo(tag string) bool {
	return slices.Contains([]string{"unix", "cgo", "gc"}, tag) || isPastRelease(tag) ||
		slices.ContainsFunc(ports, func(port string) bool { return slices.Contains(strings.Split(port, "/"), tag) })
}

func isPastRelease(tag string) bool { return slices.Contains(gobuild.Default.ReleaseTags, tag) }

func (b build) has(u *Unread) bool {
	context := gobuild.Context{GOOS: b.goos, GOARCH: b.goarch, CgoEnabled: b.cgo, BuildTags: b.tags, Compiler: "gc", ReleaseTags: gobuild.Default.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(u.header)), nil }}
	has, _ := context.MatchFile(filepath.Split(u.Name)) // no build has a file that it cannot read
	return has && (b.cgo || !u.Imports["C"])
}

func (b build) env() []string {
	cgo := "CGO_ENABLED=0"
	if b.cgo {
		cgo = "CGO_ENABLED=1"
	}
	return []string{"GOOS=" + b.goos, "GOARCH=" + b.goarch, cgo}
}

// tool returns g, set to make this build.
func (b build) tool(g *gocmd.Go) *gocmd.Go {
	g = g.With("-tags=" + strings.Join(b.tags, ","))
	g.Env = slices.Concat(g.Env, b.env())
	return g
}

func (b build) String() string {
	words := b.env()
	if len(b.tags) > 0 {
		words = append(words, "-tags="+strings.Join(b.tags, ","))
	}
	return strings.Join(words, " ")
}

// IsBuiltWith reports whether each build that has other surely has f too, tests aside.
func IsBuiltWith(f, other *source.File) bool {
	platform := func(f *source.File) []string {
		words := strings.Split(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(f.Name), ".go"), "_test"), "_")
		return slices.DeleteFunc(words[1:], func(word string) bool { return !isSetByGo(word) })
	}
	return !f.Program.IsConstrained(f.Name) || constraintOf(f.File) == constraintOf(other.File) && slices.Equal(platform(f), platform(other))
}
