package driver

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"repool": func() {
		ServeGoVet()
		root := &cobra.Command{Use: "repool", SilenceUsage: true, SilenceErrors: true}
		root.AddCommand(Command())
		if err := root.Execute(); err != nil {
			fmt.Fprintln(os.Stderr, "repool:", err)
			os.Exit(1)
		}
	}})
}

func TestScripts(t *testing.T) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"windows-text": windowsText, "valid-sarif": sarifValidator(t)},
		Condition: func(name string) (bool, error) {
			if name != "slow" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return *gocmdtest.Slow, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("GOPROXY", "off")
			return nil
		},
	})
}

// windowsText saves files again with a byte order mark and CRLF.
func windowsText(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")), 0o666))
	}
}
