package rewrite

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/builds"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/patch"
)

// Change returns the edits of some plans. They are one change, since several may add
// to the same literal, or split the same declaration.
func Change(plans []*Plan) patch.Change {
	c := patch.Change{Packages: map[string]string{}}
	var splits []split
	for _, p := range plans {
		c.Edits, c.Imports, splits = append(c.Edits, p.edits...), append(c.Imports, p.imports...), append(splits, p.splits...)
		for _, n := range slices.Concat(p.Mentions, p.Gets) {
			for _, imported := range n.File.Pkg.Types.Imports() {
				c.Packages[imported.Path()] = imported.Name()
			}
		}
	}
	for _, s := range splits {
		c.Edits = append(c.Edits, splitDeclaration(s.name.Parent(), splits))
	}
	seen := map[patch.Edit]bool{}
	c.Edits = slices.DeleteFunc(c.Edits, func(e patch.Edit) bool {
		isRepeated := seen[e]
		seen[e] = true
		return isRepeated
	})
	// At one offset, what is inserted comes before what is replaced, and a bare line end last.
	rank := func(e patch.Edit) int {
		if e.New == "\n" {
			return e.End - e.Start + 1
		}
		return 2 * (e.End - e.Start)
	}
	slices.SortStableFunc(c.Edits, func(a, b patch.Edit) int { return cmp.Compare(rank(a), rank(b)) })
	return c
}

// A split is one name in a declaration of several, which gets a line of its own.
//
//	var readers, writers sync.Pool    →    var readers repool.Pool[*bufio.Reader]
//	                                       var writers repool.Pool[*bufio.Writer]
type split struct {
	name     node
	typ      string
	settings string // as in {Name: "readers"}, or empty
}

func splitDeclaration(declaration node, all []split) patch.Edit {
	mention, star, between := find.SplitMention(declaration), "", "\n"
	if mention.Parent() != declaration {
		star = "*"
	}
	if group, ok := builds.Is[*ast.GenDecl](declaration.Parent()); ok && !group.Lparen.IsValid() {
		between = "\nvar "
	}
	var lines []string
	for name := range declaration.Inside() {
		if _, isName := builds.Is[*ast.Ident](name); !isName || name.Parent() != declaration {
			continue
		}
		switch i := slices.IndexFunc(all, func(s split) bool { return s.name.Place() == name.Place() }); {
		case i < 0:
			lines = append(lines, name.Text()+" "+star+mention.Text())
		case all[i].settings != "":
			lines = append(lines, name.Text()+" = "+all[i].typ+all[i].settings)
		default:
			lines = append(lines, name.Text()+" "+star+all[i].typ)
		}
	}
	at := declaration.Place()
	return patch.Edit{File: at.File, Start: at.Start, End: at.End, New: strings.Join(lines, between)}
}
