package instrument

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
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

// probeFiles returns the instrumented files, by their names in the toolchain.
func probeFiles(tool *gocmd.Go) (map[string][]byte, error) {
	pool := filepath.Join(tool.GOROOT, "src", "sync", "pool.go")
	src, err := tool.Overlay.ReadFile(pool)
	if err != nil {
		return nil, err
	}
	if src, err = rewritePool(src); err != nil {
		return nil, fmt.Errorf("cannot instrument %s: %s: %w", tool.GOVERSION, pool, err)
	}
	files := map[string][]byte{pool: src, filepath.Join(tool.GOROOT, "src", "os", "repoolstop.go"): launch.Graft("os")}

	return files, fs.WalkDir(injected, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		src, err := injected.ReadFile(name)
		if err != nil {
			return err
		}
		if graft, ok := strings.CutPrefix(name, "_graft/"); ok {
			pkg, _, _ := strings.Cut(strings.TrimSuffix(graft, ".go"), "_")
			name = path.Join(pkg, "poolprobe"+strings.TrimPrefix(graft, pkg))
		} else {
			name = relocateFiles.Replace(name)
		}
		files[filepath.Join(tool.GOROOT, "src", name)] = []byte(relocateImports.Replace(string(src)))
		return nil
	})
}
