// Package version is the command repool version.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// Command returns the sub-command.
func Command() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version of repool, and of the Go that built it",
		Example:           "  repool version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), String()) },
	}
}

// String returns what the go command stamped on this binary: a release's tag, or a
// pseudo-version that names the commit of a clone.
func String() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return fmt.Sprintf("repool %s %s %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
