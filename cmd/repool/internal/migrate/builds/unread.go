package builds

import (
	"context"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// An Unread is a Go file whose words are known, but not its types.
type Unread struct {
	Name, Dir      string
	Words, Imports map[string]bool

	// Outside is set for a file that is no part of the user's packages, but may import them.
	Outside bool

	// Why it cannot be read, as in "does not compile". It is empty until that is known.
	Why string

	header []byte
	tags   []string // in its build constraint
}

func (u *Unread) inBrokenPackage() bool { return u.Why == inBrokenPackage }

const inBrokenPackage = "is in a package that does not compile with its tests"

// findUnread walks the user's modules. The go command would not list a directory
// whose files are all for other builds.
func findUnread(ctx context.Context, g *gocmd.Go, read map[string]bool) (all []*Unread, err error) {
	own, err := g.OwnModules(ctx)
	if err != nil {
		return nil, err
	}
	var modules []string
	for _, m := range own {
		modules = append(modules, m.Dir)
	}
	for _, module := range modules {
		nested := map[string]bool{}
		// The separator follows a link to the module.
		err := filepath.WalkDir(module+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
			name = filepath.Clean(name)
			if name == module || err != nil { // go skips a directory that it cannot read
				return nil
			}
			base := entry.Name()
			hidden := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_")
			if entry.IsDir() {
				if hidden || base == "testdata" || base == "vendor" || slices.Contains(modules, name) {
					return fs.SkipDir
				}
				_, err := os.Stat(filepath.Join(name, "go.mod"))
				nested[name] = err == nil || nested[filepath.Dir(name)]
			} else if !hidden && filepath.Ext(name) == ".go" && !read[name] {
				if text, err := os.ReadFile(name); err == nil {
					all = append(all, skim(name, text, nested[filepath.Dir(name)]))
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

var tagName = regexp.MustCompile(`[\w.]+`)

// skim reads what it can of a file, which need not parse.
func skim(name string, text []byte, nested bool) *Unread {
	u := &Unread{Name: name, Dir: filepath.Dir(name), Words: map[string]bool{}, Imports: map[string]bool{}, header: text}
	fset := token.NewFileSet()
	var words scanner.Scanner
	words.Init(fset.AddFile(name, -1, len(text)), text, nil, 0)
	for _, kind, word := words.Scan(); kind != token.EOF; _, kind, word = words.Scan() {
		if kind == token.IDENT {
			u.Words[word] = true
		}
	}
	file, _ := parser.ParseFile(fset, name, text, parser.ImportsOnly|parser.ParseComments) // it returns what it has
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		u.Imports[path] = true
	}
	u.tags = slices.Compact(slices.Sorted(slices.Values(tagName.FindAllString(constraintOf(file), -1))))
	switch {
	case nested:
		u.Outside, u.Why = true, "is in another module"
	case slices.Contains(u.tags, "ignore"):
		u.Outside, u.Why = true, "is left out of every build"
	}
	return u
}

// constraintOf returns the expression of a file's go:build line, or "".
func constraintOf(file *ast.File) (all string) {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if e, err := constraint.Parse(c.Text); err == nil && c.Pos() < file.Package {
				if constraint.IsGoBuild(c.Text) {
					return e.String()
				}
				all += " " + e.String()
			}
		}
	}
	return all
}
