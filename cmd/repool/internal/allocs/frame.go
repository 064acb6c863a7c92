package allocs

import (
	"net/url"
	"path"
	"regexp"
	"strings"
)

// withoutTypeArguments turns "slices.Grow[go.shape.[]uint8]" into "slices.Grow".
func withoutTypeArguments(function string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0:
			return r
		}
		return -1
	}, function)
}

// Split returns the import path of the frame's package, and the function's name
// in it, such as "(*Buffer).Write" or "Serve.func1".
func (f Frame) Split() (pkg, name string) {
	full := f.Function
	slash := strings.LastIndexByte(full, '/') + 1
	last, name, _ := strings.Cut(full[slash:], ".")
	if plain, err := url.PathUnescape(last); err == nil { // the linker writes yaml.v3 as yaml%2ev3
		last = plain
	}
	return full[:slash] + last, name
}

// Package returns the import path of the frame's package.
func (f Frame) Package() string {
	pkg, _ := f.Split()
	return pkg
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// Short returns the function's name without the directories of its package.
func (f Frame) Short() string {
	pkg, name := f.Split()
	return path.Base(majorVersion.ReplaceAllString(pkg, "")) + "." + name
}
