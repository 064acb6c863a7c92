package instrument

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
)

//go:embed _graft/*.go probe/*.go probe/symtab/symtab.go probe/symtab/formats.go
var injected embed.FS

// The probe's packages lodge in directories of GOROOT that exist and have no Go
// files. An overlay could add new ones, but go test could not run vet in them.
const (
	probePackage  = "internal/runtime"
	symtabPackage = "internal/syscall"

	probeSource = "github.com/repool-go/repool/cmd/repool/internal/profile/instrument/probe"
)

var (
	relocateImports = strings.NewReplacer(
		`"`+probeSource+`/symtab"`, `symtab "`+symtabPackage+`"`,
		probeSource, probePackage,
		`"sync/atomic"`+"\n", `"internal/runtime/atomic"`+"\n", // which the race detector does not see
	)
	relocateFiles = strings.NewReplacer("probe/symtab/", symtabPackage+"/", "probe/", probePackage+"/")
)

// An overlay is the file that go's -overlay flag names.
type overlay struct {
	Replace map[string]string
}

// readOverlay reads the user's overlay, whose paths are relative to dir.
func readOverlay(dir, name string) (overlay, error) {
	o := overlay{Replace: map[string]string{}}
	if name == "" {
		return o, nil
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return o, fmt.Errorf("-overlay: %w", err)
	}
	var theirs overlay
	if err := json.Unmarshal(data, &theirs); err != nil {
		return o, fmt.Errorf("-overlay %s: %w", name, err)
	}
	maps.Copy(o.Replace, theirs.Replace)
	return o, nil
}

// addProbe writes the instrumented files in scratch, and lays them over the toolchain's.
func (o overlay) addProbe(t *toolchain, scratch string) error {
	add := func(name string, src []byte) error {
		file := filepath.Join(scratch, strings.ReplaceAll(name, "/", "_"))
		o.Replace[filepath.Join(t.GOROOT, "src", name)] = file
		return os.WriteFile(file, src, 0o666)
	}

	pool := filepath.Join(t.GOROOT, "src", "sync", "pool.go")
	if theirs := o.Replace[pool]; theirs != "" {
		pool = theirs
	}
	src, err := os.ReadFile(pool)
	if err != nil {
		return err
	}
	if src, err = rewritePool(src); err != nil {
		return fmt.Errorf("cannot instrument %s: %s: %w", t.GOVERSION, pool, err)
	}
	if err := add("sync/pool.go", src); err != nil {
		return err
	}

	return fs.WalkDir(injected, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		src, err := injected.ReadFile(name)
		if err != nil {
			return err
		}
		if graft, ok := strings.CutPrefix(name, "_graft/"); ok {
			name = path.Join(strings.TrimSuffix(graft, ".go"), "poolprobe.go")
		} else {
			name = relocateFiles.Replace(name)
		}
		return add(name, []byte(relocateImports.Replace(string(src))))
	})
}

func (o overlay) write(name string) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}
