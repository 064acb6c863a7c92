package rule

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// A swap replaces one standard package with poolio's.
type swap struct {
	*Build
	standard string
	files    []*source.File
}

// compressor rewrites a file's import of a compressor, or of image/png. The site is a call
// that makes one, or that encodes an image.
//
//	import "compress/gzip"    →    import "github.com/repool-go/repool/poolio/gzip"
//
// If the file shares a Writer or a Reader with other files of its package, they change too.
func compressor(s *Site) *Candidate {
	callee := s.callee(s.value())
	if s.Beneath || callee == nil || callee.Pkg() == nil || contract.Codecs[callee.Pkg().Path()] == nil || !strings.HasPrefix(callee.Name(), "New") && callee.Name() != "Encode" {
		return nil
	}
	standard := callee.Pkg().Path()
	name := "poolio/" + path.Base(standard)
	return &Candidate{
		Cure: name, Saves: 1, Pools: true, HasTwins: standard != "image/png",
		Advice: fmt.Sprintf("Each call builds about %s of state for %s. %s has the same API, and reuses that state.", unit.Size(s.PerCall), standard, name),
		Fix:    func() (source.Change, error) { return s.swapImport(s.fileThatNames(), standard) },
	}
}

// fileThatNames returns the site's file, or that of the func variable which it calls.
func (s *Site) fileThatNames() *source.File {
	if variable, ok := s.value().At(s.value().Node().(*ast.CallExpr).Fun).Object().(*types.Var); ok {
		return cmp.Or(source.FileAt(s.Files, variable.Pos()), s.File)
	}
	return s.File
}

func (b *Build) swapImport(f *source.File, standard string) (source.Change, error) {
	s := &swap{b, standard, []*source.File{f}}
	if s.sharedNames(f) != nil {
		for _, other := range b.Files {
			if other != f && other.Pkg.PkgPath == f.Pkg.PkgPath && s.sharedNames(other) != nil {
				s.files = append(s.files, other)
			}
		}
	}
	var c source.Change
	for _, f := range s.files {
		if err := s.checkFile(f); err != nil {
			return c, err
		}
		f.EditIn(&c).SwapImport(standard, poolio+"/"+path.Base(standard))
	}
	if err := s.checkExports(f); err != nil {
		return c, err
	}
	return c, s.checkObservers()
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
		if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() == s.standard && slices.Contains(contract.Codecs[s.standard], t.Obj().Name()) {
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

func (s *swap) checkFile(f *source.File) error {
	if err := checkEditable(f); err != nil {
		return err
	}
	for _, object := range s.sharedNames(f) {
		if object.Pkg().Path() != f.Pkg.PkgPath {
			return fmt.Errorf("%s.%s, in another package, names the standard type", object.Pkg().Name(), object.Name())
		}
		if other := otherBuildWith(f, regexp.MustCompile(regexp.QuoteMeta(strconv.Quote(s.standard)))); other != "" {
			return fmt.Errorf("%s, which this build leaves out, may share the standard type through %s", other, object.Name())
		}
		if method, ok := object.(*types.Func); ok && method.Exported() && method.Signature().Recv() != nil {
			return fmt.Errorf("the exported method %s (%s) names the standard type", method.Name(), s.Where(method.Pos()))
		}
	}
	return nil
}

// checkExports refuses to change the API of a package.
func (s *swap) checkExports(f *source.File) error {
	if f.Pkg.Name == "main" || s.sharedNames(f) == nil {
		return nil
	}
	enter := once(func(t *types.Named) bool { return t.Obj().Pkg() == f.Pkg.Types })
	scope := f.Pkg.Types.Scope()
	for _, name := range scope.Names() {
		if object := scope.Lookup(name); object.Exported() && s.find(object.Type(), enter, true) {
			return fmt.Errorf("the exported %s (%s) has the standard type in its signature", name, s.Where(object.Pos()))
		}
	}
	return nil
}

// checkObservers refuses the swap if any code in the build could tell the two types apart.
func (s *swap) checkObservers() error {
	isSwapped := func(pos token.Pos) bool { return source.FileAt(s.files, pos) != nil }
	if tests := s.Lifetime.TypeTests(s.differs, isSwapped); tests != nil {
		return fmt.Errorf("other code tests for the standard type (%s)", s.Where(tests[0].Pos))
	}
	for _, f := range s.files {
		if other := otherBuildWith(f, regexp.MustCompile(`(\.\(|case .*)\*?`+path.Base(s.standard)+`\.`)); other != "" {
			return fmt.Errorf("%s, which this build leaves out, tests for the standard type", other)
		}
	}
	// The two types print alike with %T. So reflection must get a value, or the standard type to compare with.
	isOurs := func(t *types.Named) bool {
		return t.Obj().Pkg() != nil && t.Obj().Pkg().Path() == s.files[0].Pkg.PkgPath
	}
	if e := s.Lifetime.Reflected(func(t types.Type) bool { return s.find(t, once(isOurs), false) }); e != nil && e.Way == lifetime.Reflected {
		return fmt.Errorf("a value of the standard type %s", e.Explain(s.Where))
	}
	return nil
}

// once returns a function that accepts each type only the first time.
func once(accepts func(*types.Named) bool) func(*types.Named) bool {
	seen := map[*types.Named]bool{}
	return func(t *types.Named) bool {
		isNew := !seen[t.Origin()]
		seen[t.Origin()] = true
		return isNew && accepts(t)
	}
}

// otherBuildWith returns a file that f's package has only in another build, and
// whose text matches. It returns "" if there is none.
func otherBuildWith(f *source.File, pattern *regexp.Regexp) string {
	for _, name := range f.Pkg.IgnoredFiles {
		if text, err := os.ReadFile(name); filepath.Ext(name) == ".go" && (err != nil || pattern.Match(text)) {
			return filepath.Base(name)
		}
	}
	return ""
}
