package rewrite

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// capacities are the methods that give the bytes in some standard types.
var capacities = map[string]string{"bytes.Buffer": "Cap", "strings.Builder": "Cap", "bufio.Reader": "Size", "bufio.Writer": "Size"}

// size returns the function for Size at a place, or "" if the type does not give one.
//
// Only buffers get one. Size costs about 3 ns in each Put, which is lost beside the
// work of filling a buffer, but not beside that of filling a small struct.
func (p *planner) size(at node) string {
	for _, builtin := range []string{"int", "len", "cap"} {
		if !at.File.IsBuiltin(builtin, at.Node().Pos()) {
			return ""
		}
	}
	bytes := sizeOf("b", p.Element)
	if pointer, ok := p.Element.Underlying().(*types.Pointer); ok {
		bytes = p.sizeBehind(at, pointer.Elem())
	}
	if bytes == "" {
		return ""
	}
	return fmt.Sprintf("func(b %s) int { return %s }", p.spell(at), bytes)
}

// sizeBehind returns the bytes that the pointer b leads to.
func (p *planner) sizeBehind(at node, t types.Type) string {
	if bytes := sizeOf("*b", t); bytes != "" {
		return strings.Replace(bytes, "*b.", "b.", 1)
	}
	// A struct counts if it is one buffer, and some numbers.
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return ""
	}
	others := slices.DeleteFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return widthOf(f.Type()) >= 0 })
	if len(others) != 1 {
		return ""
	}
	buffer := others[0]
	isVisible := buffer.Name() != "_" && (buffer.Exported() || buffer.Pkg().Path() == at.File.Pkg.PkgPath)
	mayBeBorrowed := source.IsKind[*types.Slice](buffer.Type()) && !p.inventory.Storage[p.element.at.File.PlaceOf(buffer)]
	if !isVisible || mayBeBorrowed {
		return ""
	}
	return sizeOf("b."+buffer.Name(), buffer.Type())
}

// sizeOf returns the bytes in a variable of type t, or "".
func sizeOf(variable string, t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		if method, ok := capacities[named.Obj().Pkg().Path()+"."+named.Obj().Name()]; ok && variable != "b" {
			return variable + "." + method + "()"
		}
	}
	count, element := "cap", types.Type(nil)
	switch t := t.Underlying().(type) {
	case *types.Slice:
		element = t.Elem()
	case *types.Array:
		count, element = "len", t.Elem()
	default:
		return ""
	}
	switch width := widthOf(element); {
	case width <= 0 || source.IsKind[*types.Array](t) && variable == "b":
		return ""
	case width == 1:
		return count + "(" + variable + ")"
	default:
		return fmt.Sprintf("%d * %s(%s)", width, count, variable)
	}
}

// widthOf returns the bytes in a number or a boolean. That is 0 if it depends on the
// platform, and -1 for other types.
func widthOf(t types.Type) int64 {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Info()&(types.IsNumeric|types.IsBoolean) == 0 {
		return -1
	}
	if width := types.SizesFor("gc", "amd64").Sizeof(basic); width == types.SizesFor("gc", "386").Sizeof(basic) {
		return width
	}
	return 0
}
