package repool

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/repool-go/repool/internal/proc"
)

func TestProcessorsShareNoCacheLine(t *testing.T) {
	for i := range 1000 {
		var table stackTable
		table.grow(1 + i/4)
		if at := uintptr(unsafe.Pointer(table.at(0))); unsafe.Sizeof(stack{}) != cacheLine || at%cacheLine != 0 {
			t.Errorf("stacks of %d B start at %#x", unsafe.Sizeof(stack{}), at)
		}
	}
	setProcs(t, 1) // a Put that changes processor midway opens no stack
	p := &Pool[*item]{Size: itemSize}
	p.Put(newItem())
	for c := range p.started().locked() {
		for name, block := range map[string][2]uintptr{
			"cache":  {uintptr(unsafe.Pointer(c)), unsafe.Sizeof(*c)},
			"ledger": {uintptr(unsafe.Pointer(c.ledger)), unsafe.Sizeof(*c.ledger)},
			"slots":  {uintptr(unsafe.Pointer(&c.slots[0])), uintptr(len(c.slots)) * pointerSize},
			"sums":   {uintptr(unsafe.Pointer(&c.sums[0])), uintptr(len(c.sums)) * 4},
		} {
			if pointerSize == 8 && (block[0]%cacheLine != 0 || block[1]%cacheLine != 0) {
				t.Errorf("%s: %d B at %#x", name, block[1], block[0])
			}
		}
	}
}

func TestBusyStacksTurnPrivate(t *testing.T) {
	setProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	quick := func() bool { return p.stacks.has(0) && p.stacks.at(0).canPop() }
	for range 2 {
		if p.Put(p.Get()); quick() {
			t.Error("a stack is private before it is busy")
		}
		if heat(p); quick() != proc.Native {
			t.Errorf("a busy stack is private: %v", quick())
		}
		tick(1)
	}
}

// goTool runs the go command, for the host, and returns all that it printed.
func goTool(t *testing.T, args ...string) (string, error) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the go command")
	}
	out, err := exec.Command("go", args...).CombinedOutput()
	return string(out), err
}

func TestImports(t *testing.T) {
	out, err := goTool(t, "list", "-deps", ".")
	if err != nil {
		t.Fatal(out)
	}
	for _, path := range strings.Fields(out) {
		outside := strings.Contains(strings.Split(path, "/")[0], ".") && !strings.HasPrefix(path, "github.com/repool-go/repool")
		if outside || slices.Contains([]string{"net", "expvar", "testing", "flag", "encoding/json"}, path) {
			t.Errorf("the library imports %s", path)
		}
	}
	if mod, err := os.ReadFile("go.mod"); err != nil || strings.Contains(string(mod), "require") {
		t.Errorf("go.mod requires something (%v)", err)
	}
	sources, _ := filepath.Glob("*.go")
	for _, name := range sources {
		if src, err := os.ReadFile(name); err != nil || strings.Contains(string(src), "\n//go:"+"linkname") {
			t.Errorf("%s reaches into the runtime (%v)", name, err)
		}
	}
}

func TestHotPathsCallOnlyPinAndSlowPaths(t *testing.T) {
	if pointerSize < 8 || !proc.Native {
		t.Skip("tuned for 64-bit machines with pinning")
	}
	binary := filepath.Join(t.TempDir(), "hot")
	if out, err := goTool(t, "build", "-o", binary, "./testdata/hot"); err != nil {
		t.Fatal(out)
	}
	out, err := goTool(t, "tool", "objdump", "-s", `repool\.\(\*(Pool|Slices|Buffers).*\)\.(Get|Put)$|main\.local`, binary)
	if err != nil || strings.Count(out, "TEXT") < 7 {
		t.Fatal(out)
	}
	slow := []string{").get(", ").put(", ").start(", ").started(", ").reject(", ").share("}
	for line := range strings.Lines(out) {
		_, callee, _ := strings.Cut(line, "CALL ")
		if strings.Contains(callee, "repool") && !slices.ContainsFunc(slow, func(s string) bool { return strings.Contains(callee, s) }) {
			t.Errorf("not inlined: %s", strings.TrimSpace(callee))
		}
	}
}

func TestVetReportsCopies(t *testing.T) {
	out, _ := goTool(t, "vet", "./testdata/copies")
	if n := strings.Count(out, "passes lock by value"); n != 5 {
		t.Errorf("%d of 5 copies reported:\n%s", n, out)
	}
}
