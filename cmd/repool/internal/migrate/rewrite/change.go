package rewrite

import (
	"cmp"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// Change returns the edits of some plans. They are one change, since several may add
// to the same literal, or split the same declaration.
func Change(plans []*Plan) source.Change {
	c := source.Change{Packages: map[string]string{}}
	var splits []split
	for _, p := range plans {
		c.Edits, c.Imports, splits = append(c.Edits, p.change.Edits...), append(c.Imports, p.change.Imports...), append(splits, p.splits...)
		maps.Copy(c.Packages, p.change.Packages)
	}
	for _, s := range splits {
		c.Edits = append(c.Edits, splitDeclaration(s.name.Parent(), splits))
	}
	seen := map[source.Edit]bool{}
	c.Edits = slices.DeleteFunc(c.Edits, func(e source.Edit) bool {
		isRepeated := seen[e]
		seen[e] = true
		return isRepeated
	})
	// At one offset, what is inserted comes before what is replaced, and a bare line end last.
	rank := func(e source.Edit) int {
		if e.New == "\n" {
			return e.End - e.Start + 1
		}
		return 2 * (e.End - e.Start)
	}
	slices.SortStableFunc(c.Edits, func(a, b source.Edit) int { return cmp.Compare(rank(a), rank(b)) })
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

func splitDeclaration(declaration node, all []split) source.Edit {
	mention, star, between := find.SplitMention(declaration), "", "\n"
	if mention.Parent() != declaration {
		star = "*"
	}
	if group, ok := source.Is[*ast.GenDecl](declaration.Parent()); ok && !group.Lparen.IsValid() {
		between = "\nvar "
	}
	var lines []string
	for name := range declaration.Inside() {
		if _, isName := source.Is[*ast.Ident](name); !isName || name.Parent() != declaration {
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
	return source.Edit{File: at.File, Start: at.Start, End: at.End, New: strings.Join(lines, between)}
}
