package migrate

import (
	"fmt"
	"strings"
)

// The parts of a pool and its use. In each, P is the pool, T its type and V a value.
var (
	elements = []struct{ typ, value, null string }{
		{"*item", "&item{1}", "(*item)(nil)"},
		{"[]byte", "[]byte{1}", "[]byte(nil)"},
		{"item", "item{1}", "item{}"},
		{"*[2]byte", "&[2]byte{1}", "(*[2]byte)(nil)"},
		{"fmt.Stringer", "fmt.Stringer(&item{1})", "(*item)(nil)"},
	}
	news  = []string{"", "New: func() any { return V }", "New: func() any { return nil }", "New: func() any { return NULL }"}
	homes = []struct{ declaration, pool string }{
		{"var X = sync.Pool{NEW}", "X"},
		{"var X = [1]*sync.Pool{{NEW}}", "X[0]"},
		{"var X = struct{ pX sync.Pool }{}\nfunc init() { X.pX = sync.Pool{NEW} }", "X.pX"},
	}
	uses = []string{
		"return P.Get().(T)",
		"x, _ := P.Get().(T); return x",
		"x, ok := P.Get().(T); return []any{x, ok}",
		"var x, ok = (P.Get()).(T); return []any{x, ok}",
		"if x, ok := P.Get().(T); ok { return x }; return 0",
		"x, ok := P.Get().(T); if !ok { return 0 }; return x",
		"if x, ok := P.Get().(T); ok && true { return x }; return 0",
		"_, ok := P.Get().(T); return ok",
		"if v := P.Get(); v != nil { return v.(T) }; return 0",
		"v := P.Get(); if nil == v { v = V }; P.Put(v); return v.(T)",
		"var v any; v = P.Get(); x, ok := v.(T); return []any{x, ok}",
		"v := P.Get(); x, ok := v.(T); return []any{x, ok, v == nil}",
		"return P.Get() == nil",
		"return P.Get()",
		"switch x := P.Get().(type) { case T: return x; case nil: return 0 }; return 1",
	}
)

// everyForm returns a file with each use of each kind of pool. A case makes the use
// on an empty pool, and then on one that has a value.
func everyForm() string {
	var file strings.Builder
	file.WriteString("package main\n\nimport (\n\t\"fmt\"\n\t\"sync\"\n)\n")
	n := 0
	for e, element := range elements {
		for m, maker := range news {
			for u, use := range uses {
				n++
				home, name := homes[(e+m+u)%len(homes)], fmt.Sprint("form", n)
				declaration := strings.Replace(strings.Replace(home.declaration, "NEW", maker, 1)+"\n", "\n", " // either\n", 1)
				code := declaration + "func caseForm" + fmt.Sprint(n) + "() any {\n\tuse := func() any { " + use + " }\n" +
					"\tempty := try(use)\n\tP.Get()\n\tP.Put(V)\n\treturn empty + try(use)\n}\n"
				code = strings.NewReplacer("P.", home.pool+".", "(T)", "("+element.typ+")", "case T", "case "+element.typ, "V", element.value, "NULL", element.null).Replace(code)
				file.WriteString(strings.ReplaceAll(code, "X", name))
			}
		}
	}
	return file.String()
}
