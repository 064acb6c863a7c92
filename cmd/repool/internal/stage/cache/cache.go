// Package cache keeps directories that are named by what they were made from.
//
// An entry is filled under another name, and then renamed. So it is whole or absent,
// also if its maker is killed, and builds that run at once need no lock.
package cache

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	// Limit is the size in bytes that Trim cuts a cache down to.
	Limit = 1 << 30

	inUse     = time.Hour // a build that started this long ago may still read its entries
	forgotten = 30 * 24 * time.Hour
)

// A Cache is a directory of entries.
type Cache struct {
	Dir   string
	Grown bool // this process has added an entry
}

// Open returns the cache in $REPOOL_CACHE, or else the one in the user's cache directory.
func Open() (*Cache, error) {
	dir := os.Getenv("REPOOL_CACHE")
	if dir == "" {
		all, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w: set REPOOL_CACHE", err)
		}
		dir = filepath.Join(all, "repool", "go")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &Cache{Dir: dir}, os.MkdirAll(dir, 0o777)
}

// Entry returns the directory for a key, which is plain data of any shape. If there is none,
// fill makes its contents in an empty directory, which then moves.
func Entry[K any](c *Cache, kind string, key K, fill func(dir string) error) (string, error) {
	text, err := json.Marshal(key)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(c.Dir, fmt.Sprintf("%s-%.16x", kind, sha256.Sum256(text)))
	if now := time.Now(); os.Chtimes(dir, now, now) == nil {
		return dir, nil
	}
	draft, err := c.Scratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft) //nolint:errcheck // Trim takes what is left
	if err := fill(draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, dir); err != nil {
		if _, missing := os.Stat(dir); missing != nil { // or else another build was first
			return "", err
		}
	}
	c.Grown = true
	return dir, nil
}

// Scratch returns a new directory. Trim removes it if its maker does not.
func (c *Cache) Scratch() (string, error) { return os.MkdirTemp(c.Dir, "scratch-") }

// ours matches the names that this package gives. REPOOL_CACHE may hold other things too.
var ours = regexp.MustCompile(`^(?:(scratch)-\d+|[a-z]+-[0-9a-f]{32})$`)

// Trim removes the entries that were used least lately, until the rest fit in limit.
// It spares those that a build may be reading. What it cannot remove waits for the next time.
func (c *Cache) Trim(limit int64) {
	entries, _ := os.ReadDir(c.Dir)
	var all []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && ours.MatchString(info.Name()) {
			all = append(all, info)
		}
	}
	slices.SortFunc(all, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range all {
		dir, age := filepath.Join(c.Dir, info.Name()), time.Since(info.ModTime())
		if ours.FindStringSubmatch(info.Name())[1] != "" {
			if age > 24*inUse { // a program of go run may live long, but has been built by now
				c.remove(dir)
			}
		} else if limit -= sizeOf(dir); age > forgotten || limit < 0 && age > inUse {
			c.remove(dir)
		}
	}
}

// remove first moves an entry away, so that nobody finds half of it.
func (c *Cache) remove(dir string) {
	if bin, err := c.Scratch(); err == nil {
		_ = os.Rename(dir, filepath.Join(bin, "old"))
		_ = os.RemoveAll(bin)
	}
}

func sizeOf(dir string) (bytes int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error { // it follows no links
		if err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
