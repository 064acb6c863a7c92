// Package repoollint is a module plugin that adds the checks of `repool vet` to
// golangci-lint, as the linter "repool". Importing it registers the plugin.
//
// Its one setting is "all", which does what `repool vet --all` does.
package repoollint

import (
	"fmt"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/repool-go/repool/cmd/repool/vet"
)

func init() {
	register.Plugin("repool", func(settings any) (register.LinterPlugin, error) {
		p, err := register.DecodeSettings[plugin](settings)
		if err != nil {
			return nil, fmt.Errorf(`repool has one setting, "all", which is true or false: %w`, err)
		}
		return p, nil
	})
}

type plugin struct {
	All bool `json:"all"`
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	if p.All {
		return vet.All(), nil
	}
	return vet.Default(), nil
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
