package stage

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A tree is the contents of the vendor directory, by their paths in it.
//
// A module is one link, so cgo finds its headers, and a test its data. But where the path of one
// module lies inside that of another, the directories between them must be real. The files in those
// are copied, since go embeds nothing through a link.
type tree map[string]leaf

type leaf struct {
	From   string
	Copied digest // empty for a link
}

// treeOf returns the tree for some modules, by their paths. For one with no directory it only leaves room.
func (b *Build) treeOf(roots map[string]string) (tree, error) {
	isReal := map[string]bool{}
	makeReal := func(name string) {
		for name = path.Dir(name); name != "."; name = path.Dir(name) {
			isReal[name] = true
		}
	}
	modules := slices.Sorted(maps.Keys(roots))
	for _, m := range modules {
		if makeReal(m); roots[m] == "" {
			isReal[m] = true
		}
	}
	for _, p := range b.dependencies() {
		for _, name := range p.EmbedFiles {
			if isReal[p.Path()] {
				makeReal(path.Join(p.Path(), name))
			}
		}
	}
	t := tree{}
	var add func(name, from string) error
	add = func(name, from string) error {
		if !isReal[name] {
			t[name] = leaf{From: from}
			return nil
		}
		entries, err := os.ReadDir(from)
		for _, entry := range entries {
			name, from := name+"/"+entry.Name(), filepath.Join(from, entry.Name())
			switch _, isModule := roots[name]; {
			case err != nil || isModule:
			case entry.Type().IsRegular():
				var text []byte
				text, err = os.ReadFile(from)
				t[name] = leaf{from, digestOf(text)}
			default:
				err = add(name, from)
			}
		}
		return err
	}
	for _, m := range modules {
		if roots[m] == "" {
			continue
		}
		if err := add(m, roots[m]); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t tree) write(vendor string) error {
	if err := os.MkdirAll(vendor, 0o777); err != nil {
		return err
	}
	for name, l := range t {
		name = filepath.Join(vendor, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := l.write(name); err != nil {
			return err
		}
	}
	return nil
}

func (l leaf) write(name string) error {
	if l.Copied == "" {
		return os.Symlink(l.From, name)
	}
	text, err := os.ReadFile(l.From)
	if err != nil {
		return err
	}
	if digestOf(text) != l.Copied {
		return &os.PathError{Op: "read", Path: l.From, Err: errChanged}
	}
	return os.WriteFile(name, text, 0o666)
}

// mover returns a function that gives the name of a file in the workspace. Those of the main
// modules and of the standard library keep theirs.
func (b *Build) mover(workspace string) func(name string) string {
	places := map[string]string{b.Go.GOROOT: b.Go.GOROOT}
	for _, m := range b.mains {
		places[m.Dir] = m.Dir
	}
	for _, p := range b.dependencies() {
		places[p.moduleDir()] = filepath.Join(workspace, "vendor", p.Module.Path)
	}
	return func(name string) string {
		for dir := filepath.Dir(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if place, ok := places[dir]; ok {
				return place + strings.TrimPrefix(name, dir)
			}
		}
		return name
	}
}
