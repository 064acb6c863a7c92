package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"unicode"

	"github.com/repool-go/repool/cmd/repool/internal/patch"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/locate"
)

// A slicePool is a variable that changes declare. All those that use it have its
// declaration, so that any of them can be left out.
type slicePool struct {
	name        string
	elem        types.Type
	file        *locate.File
	declaration patch.Change
}

// poolFor returns the name of the package's pool for slices of elem, and declares it.
func (e *editor) poolFor(l *local, elem types.Type) (string, *Refusal) {
	at := slices.IndexFunc(e.pools, func(p *slicePool) bool {
		return p.file.Pkg == e.file.Pkg && types.Identical(p.elem, elem) && (p.file == e.file || !e.IsConstrained(p.file.Name))
	})
	if at < 0 {
		pool, no := e.newPool(l.decl(), elem)
		if no != nil {
			return "", no
		}
		at, e.pools = len(e.pools), append(e.pools, pool)
	}
	e.Edits = append(e.Edits, e.pools[at].declaration.Edits...)
	e.Imports = append(e.Imports, e.pools[at].declaration.Imports...)
	return e.pools[at].name, nil
}

// newPool declares a pool above decl, and above that one's comment.
func (e *editor) newPool(decl ast.Node, elem types.Type) (*slicePool, *Refusal) {
	above := e.file.File.Name.End()
	if at := slices.Index(e.file.Decls, decl.(ast.Decl)); at > 0 {
		above = e.file.Decls[at-1].End()
	}
	spelling := types.TypeString(elem, e.qualifier)
	if t, err := types.Eval(e.Fset, e.file.Pkg.Types, e.file.File.Name.End(), spelling); err != nil || !t.IsType() || !types.Identical(t.Type, elem) {
		return nil, refuse("a pool cannot name the type %s outside the function", spelling)
	}
	word := "slice"
	if named, ok := elem.(interface{ Name() string }); ok {
		word = named.Name()
	} else if named, ok := elem.(interface{ Obj() *types.TypeName }); ok {
		word = withInitial(unicode.ToLower, named.Obj().Name())
	}
	name := firstFree(word+"Pool", func(name string) bool {
		return e.names[e.file.Pkg.PkgPath+"."+name] || e.isDeclared(name) ||
			slices.ContainsFunc(e.FilesOf(e.file.Pkg), func(f *locate.File) bool { return mentions(f.File, name) })
	})
	e.names[e.file.Pkg.PkgPath+"."+name] = true

	d := e.edit(e.file)
	d.addAfter(above, "", fmt.Sprintf("// %s holds slices that are needed only during a call.", name),
		fmt.Sprintf("var %s %s.Slices[%s]", name, d.importAt(e.file.File.Name.End(), patch.Library), spelling))
	return &slicePool{name, elem, e.file, d.Change}, nil
}

// qualifier names a package as the file does.
func (e *editor) qualifier(pkg *types.Package) string {
	for _, spec := range e.file.Imports {
		if name := e.file.Pkg.TypesInfo.PkgNameOf(spec); name.Imported() == pkg {
			return name.Name()
		}
	}
	if pkg == e.file.Pkg.Types {
		return ""
	}
	return pkg.Name()
}
