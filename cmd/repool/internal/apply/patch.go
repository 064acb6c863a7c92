// Package apply turns changes of source into a Patch, which can be laid over a build,
// printed as a diff, and written: all of it or none. A [Drafter] compiles the patch,
// and leaves out the changes that break the build.
package apply

import (
	"fmt"
	"maps"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Patch is the files that change, by their absolute names.
type Patch map[string]File

// A File is the contents before and after. Old is nil if the file is new.
type File struct{ Old, New []byte }

// Make applies a change to the files as read returns them. It compiles nothing.
func Make(c source.Change, read func(name string) ([]byte, error)) (Patch, error) {
	p := Patch{}
	for _, name := range c.Files() {
		old, err := read(name)
		if err != nil {
			return nil, err
		}
		edited, err := c.Apply(name, old)
		if err != nil {
			return nil, brokenError{gocmd.Failure(fmt.Sprintf("%s: %v", source.Relative(name), err))}
		}
		p.put(name, old, edited)
	}
	return p, nil
}

func (p Patch) put(name string, old, edited []byte) {
	if !slices.Equal(old, edited) {
		p[name] = File{old, edited}
	}
}

// putUnder is put for a file that is not Go source. It refuses one that a link leads out of dir.
func (p Patch) putUnder(dir, name string, old, edited []byte) error {
	if _, ok := gocmd.Within(gocmd.Resolve(dir), gocmd.Resolve(name)); !ok && !slices.Equal(old, edited) {
		return fmt.Errorf("%s is a link to a file outside its module", source.Relative(name))
	}
	p.put(name, old, edited)
	return nil
}

// Names returns the names of the files, sorted.
func (p Patch) Names() []string { return slices.Sorted(maps.Keys(p)) }

// Contents returns the new contents of each file, for an overlay.
func (p Patch) Contents() map[string][]byte {
	contents := map[string][]byte{}
	for name, f := range p {
		contents[name] = f.New
	}
	return contents
}
