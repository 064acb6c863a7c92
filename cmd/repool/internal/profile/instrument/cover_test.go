package instrument

import (
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

func TestCoverageLeavesOutTheGraftedPackages(t *testing.T) {
	for line, want := range map[string][]string{
		"go test -coverpkg=all strings":             {"strings", "testing", "unicode"},
		"go test strings -coverpkg os,testing":      {"testing"},
		"go run -coverpkg=std cmd/gofmt -l net/rpc": {"go/ast"},
		"go test -coverpkg=strings strings":         nil,
		"go test strings":                           nil,
	} {
		command, _ := gocmd.Parse(strings.Fields(line), "test", "run")
		tool, err := command.Go(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		flag, err := coverFlag(t.Context(), tool, command)
		covered := strings.Split(strings.TrimPrefix(flag, "-coverpkg="), ",")
		has := func(p string) bool { return slices.Contains(covered, p) }
		if err != nil || (flag == "") != (want == nil) || slices.ContainsFunc(grafted, has) || has("net/rpc") || slices.ContainsFunc(want, func(p string) bool { return !has(p) }) {
			t.Errorf("%s: %q, %v", line, flag, err)
		}
	}
}
