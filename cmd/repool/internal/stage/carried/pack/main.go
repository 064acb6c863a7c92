// Pack writes library.zip in the current directory.
package main

import (
	"archive/zip"
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const library = "github.com/repool-go/repool"

func main() {
	var packed bytes.Buffer
	err := pack(zip.NewWriter(&packed))
	if err == nil {
		err = os.WriteFile("library.zip", packed.Bytes(), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// pack adds the packages that a patch may import, for every platform.
func pack(archive *zip.Writer) error {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if .Module}}{{.Dir}}{{end}}",
		library, library+"/poolio/flate", library+"/poolio/gzip", library+"/poolio/png", library+"/poolio/zlib", library+"/poolio").Output()
	if err != nil {
		return err
	}
	dirs := slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(out)), "\n"))
	root := dirs[0]
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := entry.Name()
			if !slices.Contains([]string{".go", ".s"}, filepath.Ext(name)) && name != "LICENSE" && name != "go.mod" || strings.HasSuffix(name, "_test.go") {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return err
			}
			w, err := archive.Create(filepath.ToSlash(filepath.Join(dir, name)[len(root)+1:]))
			if err != nil {
				return err
			}
			if _, err := w.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}
