// Package carried is the source of the library, inside the command.
//
// A module cannot embed the files of another, so this is a copy. After a change to the
// library, run go generate here. A test fails until that is done.
package carried

//go:generate go run ./pack

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"io/fs"
)

//go:embed library.zip
var archive []byte

// Files returns the library's files.
func Files() (fs.FS, error) { return zip.NewReader(bytes.NewReader(archive), int64(len(archive))) }

// Digest differs for each version of the library.
func Digest() [sha256.Size]byte { return sha256.Sum256(archive) }
