package driver

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/vet/check"
)

// everywhereFlag makes the tool report every kind in every package, and leave
// the choosing to `repool vet`. One cache entry then serves any command line.
// It must: Go 1.26 keeps the same entry for a package whether it was named or
// only imported, and would replay an import's silence when it is named.
const everywhereFlag = "repool.internal"

var allFlag = regexp.MustCompile(`^--?all(=(1|t|T|true|TRUE|True))?$`)

// ServeGoVet acts as the tool of `go vet -vettool` and exits, if that is how
// the process was started. Otherwise it returns.
func ServeGoVet() {
	args := os.Args[1:]
	if !isFromGoVet(args) {
		return
	}
	// The go command tells its tools its version, and asks for their flags first.
	if caller := (gocmd.Go{GOVERSION: os.Getenv("GOVERSION")}); args[0] == "-flags" {
		if err := caller.CheckReadable(); err != nil {
			fmt.Fprintln(os.Stderr, "repool:", err)
			os.Exit(1)
		}
	}
	flag.Bool(everywhereFlag, false, "for use by repool vet")
	switch {
	case slices.Contains(args, "-"+everywhereFlag):
		if err := askForDiagnostics(args[len(args)-1]); err != nil {
			log.Fatal(err)
		}
	case !slices.ContainsFunc(args, allFlag.MatchString):
		// The optional kinds are off unless named: a later flag wins.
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

// askForDiagnostics rewrites the order for one package, which is a temporary
// file, so that it does not ask for facts only.
func askForDiagnostics(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var config unitchecker.Config
	if err := json.Unmarshal(text, &config); err != nil {
		return err
	}
	config.VetxOnly = false
	if text, err = json.Marshal(config); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o666)
}
