package suggest

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// countingTests returns the names of the tests that count allocations, themselves or through
// a helper in a test file. The checked mode allocates in each Get and Put, so there they
// would fail for a patch that is right.
func countingTests(program *gocmd.Program) (names []string) {
	callers := map[string][]*types.Func{} // by the full name of what they mention
	for _, p := range program.Packages {
		for _, file := range p.Syntax {
			if !gocmd.IsOwn(p) || !strings.HasSuffix(program.Fset.File(file.FileStart).Name(), "_test.go") {
				continue
			}
			for _, decl := range file.Decls {
				decl, ok := decl.(*ast.FuncDecl)
				if !ok {
					continue
				}
				caller, _ := p.TypesInfo.Defs[decl.Name].(*types.Func)
				for n := range ast.Preorder(decl) {
					id, _ := n.(*ast.Ident)
					if callee, ok := p.TypesInfo.Uses[id].(*types.Func); ok && caller != nil {
						callers[callee.Origin().FullName()] = append(callers[callee.Origin().FullName()], caller)
					}
				}
			}
		}
	}
	counting := []string{"testing.AllocsPerRun", "testing.Benchmark", "runtime.ReadMemStats", "runtime/metrics.Read"}
	for i := 0; i < len(counting); i++ { // it grows
		for _, caller := range callers[counting[i]] {
			if !slices.Contains(counting, caller.FullName()) {
				counting = append(counting, caller.FullName())
				if strings.HasPrefix(caller.Name(), "Test") && caller.Signature().Recv() == nil {
					names = append(names, caller.Name())
				}
			}
		}
	}
	return names
}
