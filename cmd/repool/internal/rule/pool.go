package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A slicePool is a variable that changes declare. All those that use it have its
// declaration, so that any of them can be left out.
type slicePool struct {
	name        string
	elem        types.Type
	file        *source.File
	declaration source.Change
}

// poolFor returns the name of the package's pool for slices of elem, and declares it.
func (e editor) poolFor(l *local, elem types.Type) (string, error) {
	at := slices.IndexFunc(e.pools, func(p *slicePool) bool {
		return p.file.Pkg == e.Pkg && types.Identical(p.elem, elem) && (p.file == e.File || !e.Program.IsConstrained(p.file.Name))
	})
	if at < 0 {
		pool, err := e.newPool(l.decl(), elem)
		if err != nil {
			return "", err
		}
		at, e.pools = len(e.pools), append(e.pools, pool)
	}
	e.Change.Add(e.pools[at].declaration)
	return e.pools[at].name, nil
}

// newPool declares a pool above decl, and above that one's comment.
func (e editor) newPool(decl ast.Node, elem types.Type) (*slicePool, error) {
	above := e.File.File.Name.End()
	if at := slices.Index(e.Decls, decl.(ast.Decl)); at > 0 {
		above = e.Decls[at-1].End()
	}
	if !e.HasLanguage(source.Generics) {
		return nil, errors.New("its module's go line is below 1.18, so it cannot use a generic pool")
	}
	d := e.File.Edit()
	spelling, err := d.Spell(above, elem)
	if err != nil {
		return nil, fmt.Errorf("a pool cannot name the type %s outside the function", spelling)
	}
	word := "slice"
	if named, ok := elem.(interface{ Name() string }); ok {
		word = named.Name()
	} else if named, ok := elem.(interface{ Obj() *types.TypeName }); ok {
		word = lowerInitial(named.Obj().Name())
	}
	name := e.FreshGlobal(word+"Pool", func(name string) bool { return e.names[e.Pkg.PkgPath+"."+name] })
	e.names[e.Pkg.PkgPath+"."+name] = true

	d.AddLines(above, "", fmt.Sprintf("// %s holds slices that are needed only during a call.", name),
		fmt.Sprintf("var %s %sSlices[%s]", name, d.Import(above, source.Library), spelling))
	return &slicePool{name, elem, d.File, *d.Change}, nil
}
