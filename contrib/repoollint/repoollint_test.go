package repoollint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	_ "github.com/repool-go/repool/contrib/repoollint"
)

func newPlugin(t *testing.T, settings any) (register.LinterPlugin, error) {
	t.Helper()
	create, err := register.GetPlugin("repool")
	if err != nil {
		t.Fatal(err)
	}
	return create(settings)
}

func TestFindings(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, "./testdata/faulty")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("cannot load the package:", err)
	}
	for _, test := range []struct {
		settings any
		want     []string
	}{
		{nil, []string{"use-after-put"}},
		{map[string]any{"all": true}, []string{"use-after-put", "boxed-put", "foreign-put"}},
	} {
		plugin, err := newPlugin(t, test.settings)
		if err != nil {
			t.Fatal(err)
		}
		if mode := plugin.GetLoadMode(); mode != register.LoadModeTypesInfo {
			t.Errorf("the load mode is %s, but the checks need types", mode)
		}
		analyzers, err := plugin.BuildAnalyzers()
		if err != nil {
			t.Fatal(err)
		}
		graph, err := checker.Analyze(analyzers, pkgs, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, action := range graph.Roots {
			for _, d := range action.Diagnostics {
				got = append(got, d.Category)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("with settings %v: got %q, want %q", test.settings, got, test.want)
		}
	}
}

func TestUnknownSetting(t *testing.T) {
	if _, err := newPlugin(t, map[string]any{"every": true}); err == nil || !strings.Contains(err.Error(), `"every"`) {
		t.Errorf("got %v, want an error that names the setting", err)
	}
}
