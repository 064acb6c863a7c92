// Repool shows where pooling memory pays, and where it is misused.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/bench"
	"github.com/repool-go/repool/cmd/repool/internal/profile"
	"github.com/repool-go/repool/cmd/repool/internal/vet/driver"
)

func main() {
	driver.ServeGoVet()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole command, and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "repool",
		Short:         "Measure and check memory pools in Go programs",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(bench.Command())
	root.AddCommand(driver.Command())
	root.AddCommand(profile.Command())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		if exit, ok := errors.AsType[profile.ExitError](err); ok {
			return exit.Status
		}
		fmt.Fprintln(stderr, "repool:", err)
		return 1
	}
	return 0
}
