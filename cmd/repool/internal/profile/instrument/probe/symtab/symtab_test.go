package symtab

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sample returns one of the executables that Go tests its own readers with.
func sample(t *testing.T, name string) *bytes.Reader {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "src", "debug", name))
	if err != nil {
		t.Skip("this toolchain comes without its test data")
	}
	if strings.HasSuffix(name, ".base64") {
		data = must(base64.StdEncoding.DecodeString(string(data)))
	}
	return bytes.NewReader(data)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// agree checks two symbols, as the standard library reads them, in a program that has moved.
func agree(t *testing.T, file *bytes.Reader, addresses map[string]uint64, anchor, target string) {
	t.Helper()
	const shift = 0x7000
	queries := []Query{{Address: addresses[target] + shift}, {Address: 1}}
	Resolve(file, Anchor{anchor, addresses[anchor] + shift}, queries)
	if queries[0].Name != target || queries[0].Offset != 0 || queries[1].Name != "" {
		t.Errorf("got %+v, want %s and nothing", queries, target)
	}
}

func TestELF(t *testing.T) {
	for name, symbols := range map[string][2]string{
		"gcc-amd64-linux-exec": {"_IO_stdin_used", "completed.6183"},
		"gcc-386-freebsd-exec": {"environ", "__progname"},
	} {
		file, addresses := sample(t, "elf/testdata/"+name), map[string]uint64{}
		for _, s := range must(must(elf.NewFile(file)).Symbols()) {
			addresses[s.Name] = s.Value
		}
		agree(t, file, addresses, symbols[0], symbols[1])
	}
}

func TestMachO(t *testing.T) {
	file, addresses := sample(t, "macho/testdata/gcc-amd64-darwin-exec.base64"), map[string]uint64{}
	for _, s := range must(macho.NewFile(file)).Symtab.Syms {
		addresses[strings.TrimPrefix(s.Name, "_")] = s.Value
	}
	agree(t, file, addresses, "NXArgc", "environ")
}

func TestPE(t *testing.T) {
	file, addresses := sample(t, "pe/testdata/gcc-amd64-mingw-exec"), map[string]uint64{}
	f := must(pe.NewFile(file))
	for _, s := range f.Symbols {
		if s.SectionNumber > 0 {
			addresses[s.Name] = uint64(f.Sections[s.SectionNumber-1].VirtualAddress + s.Value)
		}
	}
	agree(t, file, addresses, "mainCRTStartup", "mainret")
}

func TestOtherFilesAnswerNothing(t *testing.T) {
	for _, data := range []string{"", "#!/bin/sh", "\x7fELF", "MZ"} {
		queries := []Query{{Address: 1}}
		if Resolve(strings.NewReader(data), Anchor{"a", 0}, queries); queries[0].Name != "" {
			t.Errorf("%q: %+v", data, queries)
		}
	}
}
