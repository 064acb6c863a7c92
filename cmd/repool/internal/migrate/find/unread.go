package find

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/builds"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A name is one by which another file could reach a group.
type name struct {
	word, dir, importPath string
	member                bool // it can be used without an import of its package
}

func (s *search) noteName(about place, at node, object types.Object) {
	if !isLocal(at) {
		s.noteWord(about, at, object.Name(), object.Parent() == nil)
	}
}

func (s *search) noteWord(about place, at node, word string, member bool) {
	n := name{word, filepath.Dir(at.File.Name), at.File.Pkg.PkgPath, member}
	s.note(about, func(g *Group) { g.names = append(g.names, n) })
}

func (g *Group) mayBeUsedIn(u *builds.Unread) bool {
	return slices.ContainsFunc(g.Mentions, func(n node) bool { return n.File.Name == u.Name }) ||
		slices.ContainsFunc(g.names, func(n name) bool {
			isVisible := token.IsExported(n.word) && (u.Imports[n.importPath] || n.member && !u.Outside)
			return u.Words[n.word] && (isVisible || u.Dir == n.dir && !u.Outside)
		})
}

func unreadObstacle(u *builds.Unread) string {
	return fmt.Sprintf("it may be used in %s, which %s", source.Relative(u.Name), u.Why)
}
