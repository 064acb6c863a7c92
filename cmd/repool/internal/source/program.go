package source

import (
	"go/ast"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// FilesOf returns each file of a program once. It has the types of its package without
// tests, unless it is a test.
func FilesOf(program *gocmd.Program) (all []*File) {
	seen := map[*ast.File]bool{}
	for _, forTest := range []bool{false, true} {
		for _, pkg := range program.Packages {
			shared := new(family)
			for _, syntax := range pkg.Syntax {
				if forTest == (pkg.ForTest != "") && !seen[syntax] && syntax.Package.IsValid() {
					seen[syntax] = true
					f := NewFile(program, pkg, syntax)
					f.family, all = shared, append(all, f)
				}
			}
		}
	}
	return all
}
