package rule

import (
	"go/types"
	"unicode"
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

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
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
