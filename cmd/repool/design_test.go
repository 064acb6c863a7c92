package main

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Imports run up this list, and no sub-command imports another.
func TestLayers(t *testing.T) {
	shared := []string{"version", "sarif", "gocmd", "source", "contract", "lifetime", "rule", "allocs", "locate", "advise", "apply", "stage", "plan", "trial", "record", "diagnose"}
	const prefix = "github.com/repool-go/repool/cmd/repool/internal/"
	treeOf := func(path string) string {
		tree, _, _ := strings.Cut(strings.TrimPrefix(path, prefix), "/")
		return tree
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, "./internal/...")
	if err != nil || len(pkgs) == 0 {
		t.Fatal(err)
	}
	for _, pkg := range pkgs {
		from := treeOf(pkg.PkgPath)
		for path := range pkg.Imports {
			to := treeOf(path)
			if !strings.HasPrefix(path, prefix) || to == from {
				continue
			}
			if at := slices.Index(shared, to); at < 0 || slices.Contains(shared[:at], from) {
				t.Errorf("%s imports %s", pkg.PkgPath, path)
			}
		}
	}
}
