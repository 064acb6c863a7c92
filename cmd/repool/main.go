// Repool finds and patches what is worth pooling in a program. It also shows where
// pooling pays, where it is misused, what a program's pools do, and how to size them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/bench"
	"github.com/repool-go/repool/cmd/repool/internal/gobuild"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/migrate"
	"github.com/repool-go/repool/cmd/repool/internal/profile"
	"github.com/repool-go/repool/cmd/repool/internal/suggest"
	"github.com/repool-go/repool/cmd/repool/internal/tune"
	"github.com/repool-go/repool/cmd/repool/internal/version"
	"github.com/repool-go/repool/cmd/repool/internal/vet/driver"
)

func main() {
	driver.ServeGoVet()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func command() *cobra.Command {
	root := &cobra.Command{
		Use:   "repool",
		Short: "Find what to pool in Go programs, and measure, check and size their pools",
		Example: `  repool go build ./cmd/server
  repool suggest -- go test -bench . ./...
  repool migrate --fix
  repool bench --quick
  repool vet ./...
  repool profile -- go test ./...
  repool tune --sizes access.csv --column bytes`,
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.AddCommand(bench.Command(), driver.Command(), gobuild.Command(), migrate.Command(), profile.Command(), suggest.Command(), tune.Command(), version.Command())
	return root
}

// run is the whole command, and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := command()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		if exit, ok := errors.AsType[launch.ExitError](err); ok {
			return exit.Status
		}
		fmt.Fprintln(stderr, "repool:", err)
		return 1
	}
	return 0
}
