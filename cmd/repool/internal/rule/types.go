package rule

import (
	"go/types"
	"slices"
	"unicode"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// TypeName writes a type for a sentence, as the site's file would.
func (s *Site) TypeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == s.File.Pkg.Types {
			return ""
		}
		return pkg.Name()
	})
}

// is reports whether a type or a piece of syntax is a T.
func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isSlice(t types.Type) bool { return source.IsKind[*types.Slice](t) }

// isPlainData reports whether t has only numbers, bools and strings. A copy shares nothing that can change.
func isPlainData(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Array:
		return isPlainData(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isPlainData(f.Type()) })
	}
	return false
}

func elemOf(slice types.Type) types.Type { return slice.Underlying().(*types.Slice).Elem() }

func isInt(t types.Type) bool { return types.Identical(types.Default(t), types.Typ[types.Int]) }

func withInitial(change func(rune) rune, name string) string {
	letters := []rune(name)
	letters[0] = change(letters[0])
	return string(letters)
}

func lowerInitial(name string) string { return withInitial(unicode.ToLower, name) }
func upperInitial(name string) string { return withInitial(unicode.ToUpper, name) }
