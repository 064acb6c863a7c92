package migrate

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/present"
)

var testdata = filepath.Join(gocmdtest.Library(), "cmd/repool/internal/migrate/testdata")

// archives returns the files of some archives in testdata.
func archives(t *testing.T, names ...string) (files string) {
	t.Helper()
	for _, name := range names {
		text := readFile(t, filepath.Join(testdata, name+".txtar"))
		files += text[strings.Index(text, "-- "):]
	}
	return files
}

// enter makes a module of the files, and of a main that runs their cases, the working directory.
func enter(t *testing.T, files string) {
	t.Helper()
	list := "-- cases.go --\npackage main\n\nvar cases = []struct{ name string; run func() any }{\n"
	for _, name := range regexp.MustCompile(`func (case\w+)`).FindAllStringSubmatch(files, -1) {
		list += fmt.Sprintf("{%q, %[1]s},\n", name[1])
	}
	t.Setenv("GOWORK", "off")
	t.Setenv("GOPROXY", "off")
	t.Chdir(gocmdtest.UnpackModule(t, archives(t, "module")+files+list+"}\n", "dep"))
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs programs")
	}
}

type outcome struct {
	stdout, stderr string
	err            error
}

// repool runs the sub-command.
func repool(args ...string) outcome {
	var stdout, stderr strings.Builder
	cmd := Command()
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetArgs(append([]string{}, args...)) // for nil, cobra would read those of the test
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	err := cmd.Execute()
	return outcome{stdout.String(), stderr.String(), err}
}

func migrated(t *testing.T, args ...string) (r present.Result) {
	t.Helper()
	o := repool(append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil || o.err != nil {
		t.Fatal(o.err, err, o.stderr)
	}
	return r
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func run(t *testing.T, stdin string, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", words, err, out)
	}
	return string(out)
}
