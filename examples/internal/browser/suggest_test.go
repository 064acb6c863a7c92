package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"

	"github.com/repool-go/repool/lab/report"
)

// awkward is a program with a long file name, and two files of one name. Its patch needs no library.
func awkward() fstest.MapFS {
	site := func(pkg, function string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("package " + pkg + "\n\nimport \"regexp\"\n\n// Above the site, <b>as text</b>.\nfunc " + function +
			"(text string) bool {\n\treturn regexp.MustCompile(`^a+b*$`).MatchString(text)\n}\n")}
	}
	return fstest.MapFS{
		"go.mod":     {Data: []byte("module example.com/awkward\n\ngo 1.26\n")},
		"a/codec.go": site("a", "Match"),
		"b/codec.go": site("b", "Match"),
		"b/" + strings.Repeat("a_very_long_", 10) + "name.go": site("b", "Long"),
		"main.go": {Data: []byte(`package main
import ("example.com/awkward/a"; "example.com/awkward/b")
func main() { for range 2000 { a.Match("x"); b.Match("x"); b.Long("x") } }`)},
	}
}

func TestSuggest(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the command")
	}
	b, module, out := Start(t), t.TempDir(), t.TempDir()
	if err := os.CopyFS(module, awkward()); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", "run", "-C", root+"/cmd/repool", "-exec", "env GOWORK=off", ".", "suggest", "--compare", "--out", out, "--", "go", "-C", module, "run", ".")
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	b.Do(t, chromedp.Navigate("file://"+filepath.ToSlash(filepath.Join(out, report.PageName))))

	b.Await(t, `/Module\s+example.com\/awkward\s+Command\s+go -C .* run \.\s+Date\s+20\d\d-.*\s+Go\s+go1\..*\s+CPU\s+\S/.test(document.querySelector(".facts").innerText)`)
	b.Await(t, `["a/codec.go:7", "b/codec.go:7"].every(name => sites.querySelector("svg").textContent.includes(name) && sites.querySelector("table").innerText.includes(name))`)
	b.Await(t, `document.querySelector("#site-1 .subject").dataset.line === "7" && document.querySelector("#site-1 pre").innerText.includes("<b>as text</b>")`)
	b.Await(t, `patch.innerText.includes("suggest.patch") && recommendation.querySelector("pre").innerText.includes("git ") && remedies.querySelector("svg").textContent.includes("recommended")`)

	for scheme, width := range map[string]int64{"light": 1200, "dark": phoneWidth} {
		b.Resize(t, width, scheme)
		b.Screenshot(t, "suggest-"+scheme)
		b.Await(t, `document.documentElement.scrollWidth <= %d && %s`, width, tablesFit)
		b.Await(t, `(getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)") === %t`, scheme == "light")
		b.Await(t, `new Set([".added", ".removed", ".heading"].map(kind => getComputedStyle(patch.querySelector(kind)).backgroundColor)).size === 3`)
		b.Await(t, `(() => {
			const chart = sites.querySelector("svg"), bars = [...chart.querySelectorAll("path")].filter(p => p.style.strokeWidth === "11");
			return bars.length === 3 && bars.every(bar => bar.getBoundingClientRect().width > chart.clientWidth / 3);
		})()`)
	}
}
