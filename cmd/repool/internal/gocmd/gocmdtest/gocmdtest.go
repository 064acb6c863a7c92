// Package gocmdtest makes modules and go commands for tests.
package gocmdtest

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Slow is the flag for what takes long and rarely breaks. .ci/full gives it.
var Slow = flag.Bool("slow", false, "also run what takes long and rarely breaks")

// NeedSlow skips a test unless [Slow] is set.
func NeedSlow(t testing.TB) {
	t.Helper()
	if !*Slow {
		t.Skip("needs -slow")
	}
}

// Fake returns a go command that only describes itself, with the given JSON.
func Fake(t testing.TB, env string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	program := filepath.Join(t.TempDir(), "go")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho '"+env+"'\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	return program
}

// Unpack writes the files of a txtar archive in a new directory, and returns it.
func Unpack(t testing.TB, archive string) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// UnpackModule is Unpack for a module whose go.mod has LIBRARY where the library's directory
// belongs. The module in the directory dependency moves out of the tree, where it would be
// the user's own, and its replace line follows.
func UnpackModule(t testing.TB, archive, dependency string) string {
	t.Helper()
	outside := filepath.Join(t.TempDir(), dependency)
	dir := Unpack(t, strings.NewReplacer("LIBRARY", Library(), "=> ./"+dependency+"\n", "=> "+outside+"\n").Replace(archive))
	if err := os.Rename(filepath.Join(dir, dependency), outside); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Library returns the directory of repool's root module, for a replace line.
func Library() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "../../../../../..")
}
