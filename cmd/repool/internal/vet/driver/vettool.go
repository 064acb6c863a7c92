package driver

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/repool-go/repool/cmd/repool/internal/vet/check"
)

// ServeGoVet acts as the tool of `go vet -vettool` and exits, if that is how
// the process was started. Otherwise it returns.
func ServeGoVet() {
	args := os.Args[1:]
	if !isFromGoVet(args) {
		return
	}
	// The optional kinds are off unless asked for. Later flags win.
	if !slices.Contains(args, "-all") && !slices.Contains(args, "-all=true") {
		for _, a := range check.Optional {
			os.Args = slices.Insert(os.Args, 1, "-"+a.Name+"=false")
		}
	}
	unitchecker.Main(slices.Concat(check.Default, check.Optional)...)
}

// isFromGoVet recognises the go command's two questions, and its order to
// check one package: flags, and then a file that describes the package.
func isFromGoVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if strings.HasSuffix(last, ".cfg") {
		return len(args) == 1 || strings.HasPrefix(args[0], "-")
	}
	return len(args) == 1 && (last == "-V=full" || last == "-flags")
}
