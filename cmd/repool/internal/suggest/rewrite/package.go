package rewrite

import (
	"go/ast"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// ownTypes are the types that each of poolio's packages declares anew. All its
// other names stand for the standard ones.
var ownTypes = map[string][]string{
	"compress/flate": {"Writer"},
	"compress/gzip":  {"Writer", "Reader"},
	"compress/zlib":  {"Writer"},
	"image/png":      {"Encoder"},
}

// A swap replaces one standard package with poolio's.
type swap struct {
	*Rewriter
	standard string
	files    []*source.File
}

// Package rewrites a file's import of a compressor, or of image/png.
//
//	import "compress/gzip"    →    import "github.com/repool-go/repool/poolio/gzip"
//
// If the file shares a Writer or a Reader with other files of its package, they change too.
func (r *Rewriter) Package(f *source.File, standard string) (source.Change, *Refusal) {
	s := &swap{r, standard, []*source.File{f}}
	if s.sharedNames(f) != nil {
		for _, other := range r.FilesOf(f.Pkg) {
			if other != f && s.sharedNames(other) != nil {
				s.files = append(s.files, other)
			}
		}
	}
	var c source.Change
	for _, f := range s.files {
		if no := s.checkFile(f); no != nil {
			return c, no
		}
		c.Imports = append(c.Imports, source.Import{File: f.Name, Path: poolio + "/" + path.Base(standard), Replaces: standard})
	}
	if no := s.checkExports(f); no != nil {
		return c, no
	}
	return c, s.checkAssertions()
}

// differs reports whether t would be another type after the swap.
func (s *swap) differs(t types.Type) bool {
	return s.find(t, func(*types.Named) bool { return false }, false)
}

// find reports whether t has one of the types that differ. It looks inside the
// named types that enter accepts, and with exported set only at exported fields.
func (s *swap) find(t types.Type, enter func(*types.Named) bool, exported bool) bool {
	in := func(t types.Type) bool { return s.find(t, enter, exported) }
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() == s.standard && slices.Contains(ownTypes[s.standard], t.Obj().Name()) {
			return true
		}
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), in) || enter(t) && (in(t.Underlying()) ||
			slices.ContainsFunc(slices.Collect(t.Methods()), func(m *types.Func) bool { return m.Exported() && in(m.Type()) }))
	case *types.Map:
		return in(t.Key()) || in(t.Elem())
	case interface{ Elem() types.Type }:
		return in(t.Elem())
	case *types.Signature:
		return in(t.Params()) || in(t.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return in(v.Type()) })
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return (!exported || v.Exported() || v.Embedded()) && in(v.Type()) })
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.Methods()), func(m *types.Func) bool { return in(m.Type()) })
	}
	return false
}

// sharedNames returns each name in f that other files can see, and whose type differs.
func (s *swap) sharedNames(f *source.File) (all []types.Object) {
	for n := range ast.Preorder(f.File) {
		id, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		object := f.Pkg.TypesInfo.ObjectOf(id)
		if object == nil || object.Pkg() == nil || object.Pkg().Path() == s.standard {
			continue
		}
		t := object.Type()
		if _, isType := object.(*types.TypeName); isType && !s.differs(t) {
			t = t.Underlying()
		}
		if isLocal := object.Parent() != nil && object.Parent() != object.Pkg().Scope(); !isLocal && s.differs(t) {
			all = append(all, object)
		}
	}
	return all
}

func (s *swap) checkFile(f *source.File) *Refusal {
	if no := s.checkEditable(f); no != nil {
		return no
	}
	for _, object := range s.sharedNames(f) {
		if object.Pkg().Path() != f.Pkg.PkgPath {
			return refuse("%s.%s, in another package, names the standard type", object.Pkg().Name(), object.Name())
		}
		if other := s.otherBuildWith(f, regexp.MustCompile(regexp.QuoteMeta(strconv.Quote(s.standard)))); other != "" {
			return refuse("%s, which this build leaves out, may share the standard type through %s", other, object.Name())
		}
		if method, ok := object.(*types.Func); ok && method.Exported() && method.Signature().Recv() != nil {
			return refuse("the exported method %s (%s) names the standard type", method.Name(), s.At(method.Pos()))
		}
	}
	return nil
}

// checkExports refuses to change the API of a package.
func (s *swap) checkExports(f *source.File) *Refusal {
	if f.Pkg.Name == "main" || s.sharedNames(f) == nil {
		return nil
	}
	seen := map[*types.Named]bool{}
	enter := func(t *types.Named) bool {
		isNew := !seen[t.Origin()]
		seen[t.Origin()] = true
		return isNew && t.Obj().Pkg() == f.Pkg.Types
	}
	scope := f.Pkg.Types.Scope()
	for _, name := range scope.Names() {
		if object := scope.Lookup(name); object.Exported() && s.find(object.Type(), enter, true) {
			return refuse("the exported %s (%s) has the standard type in its signature", name, s.At(object.Pos()))
		}
	}
	return nil
}
