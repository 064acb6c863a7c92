package gobuild

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

// environment is the one before any setUp.
var environment = os.Environ()

// setUp unpacks the program, downloads its modules to a module cache of its own, and goes offline
// in its directory. It returns the directory that has all of that but repool's cache.
func setUp(t *testing.T) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs links")
	}
	archive, err := os.ReadFile(filepath.Join(gocmdtest.Library(), "cmd/repool/internal/gobuild/testdata/program.txtar"))
	must(t, err)
	top := gocmdtest.Unpack(t, string(archive))
	for _, path := range []string{"example.com/dep/nested", "example.com/dep"} {
		dir := filepath.Join(top, "proxy", path)
		var packed bytes.Buffer
		must(t, zip.CreateFromDir(&packed, module.Version{Path: path, Version: "v1.0.0"}, dir))
		at := filepath.Join(top, "served", path, "@v", "v1.0.0")
		write(t, at+".zip", packed.String())
		write(t, at+".mod", read(t, filepath.Join(dir, "go.mod")))
		write(t, at+".info", `{"Version": "v1.0.0"}`)
	}
	for name, value := range map[string]string{"GOPROXY": "file://" + filepath.Join(top, "served"), "GOSUMDB": "off", "GOMODCACHE": filepath.Join(top, "modules"),
		"GOFLAGS": "-modcacherw -buildvcs=false", "GOWORK": "off", "REPOOL_CACHE": t.TempDir()} {
		t.Setenv(name, value)
	}
	t.Chdir(filepath.Join(top, "app"))
	run(t, "go", "mod", "tidy")
	t.Setenv("GOPROXY", "off")
	return top
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	return string(text)
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(text), 0o666))
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func try(t *testing.T, args ...string) (stdout, stderr string, err error) {
	var out, said strings.Builder
	cmd := Command()
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetArgs(args)
	cmd.SetIn(strings.NewReader(""))
	cmd.SetOut(&out)
	cmd.SetErr(&said)
	err = cmd.ExecuteContext(t.Context())
	return out.String(), said.String(), err
}

// repool runs the command, which must succeed and say only the given line.
func repool(t *testing.T, line string, args ...string) string {
	t.Helper()
	stdout, stderr, err := try(t, args...)
	if err != nil || stderr != "repool: "+line+"\n" {
		t.Fatalf("%q: %v\n%s%swant: %s", args, err, stdout, stderr, line)
	}
	return stdout
}

// checkLikeGo builds the program in both ways. Only its last line may differ, and the build
// info only by what shows repool. It returns the patched program.
func checkLikeGo(t *testing.T, line, last string, flags ...string) string {
	t.Helper()
	plain, patched := filepath.Join(t.TempDir(), "plain"), filepath.Join(t.TempDir(), "patched")
	run(t, "go", append([]string{"build", "-o", plain}, flags...)...)
	repool(t, line, append([]string{"build", "-o", patched}, flags...)...)
	if want, got := strings.Replace(run(t, plain), "pack: false sum: false", last, 1), run(t, patched); got != want || !strings.Contains(got, last) {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	want, got := infoOf(t, plain), infoOf(t, patched)
	if !strings.Contains(got, "repool.patched") || !strings.Contains(got, "dep\tgithub.com/repool-go/repool\t") {
		t.Errorf("no sign of repool in:\n%s", got)
	}
	without := strings.NewReplacer("dep\tgithub.com/repool-go/repool\tv0.0.0\t\n", "", "build\t-tags=repool.patched\n", "", ",repool.patched", "")
	if without.Replace(got) != without.Replace(want) {
		t.Errorf("build info:\n%swant:\n%s", got, want)
	}
	return patched
}

// infoOf leaves out the checksums, which no vendored build has.
func infoOf(t *testing.T, program string) string {
	info, err := buildinfo.ReadFile(program)
	must(t, err)
	for _, m := range info.Deps {
		m.Sum = ""
	}
	return info.String()
}

// snapshot returns the digest of each file under dir, but for go's own records of its downloads.
func snapshot(t *testing.T, dir string) map[string][sha256.Size]byte {
	all := map[string][sha256.Size]byte{}
	must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(name, "/modules/cache/") {
			all[name] = sha256.Sum256([]byte(read(t, name)))
		}
		return err
	}))
	return all
}

// writeProfile saves a profile in which each function allocates 200,000 bytes at the start of its body.
func writeProfile(t *testing.T, name string, functions ...string) {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}}, PeriodType: &profile.ValueType{}, Period: 1}
	for i, function := range functions {
		f := &profile.Function{ID: uint64(i + 1), Name: function, Filename: "/elsewhere/sum.go", StartLine: 50}
		l := &profile.Location{ID: f.ID, Line: []profile.Line{{Function: f, Line: 51}}}
		p.Function, p.Location = append(p.Function, f), append(p.Location, l)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{l}, Value: []int64{1000, 1000 * 200_000}})
	}
	var packed bytes.Buffer
	must(t, p.Write(&packed))
	write(t, name, packed.String())
}
