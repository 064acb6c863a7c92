package manual

import (
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const root = "../.."

// A page is a file of the manual.
type page struct {
	name   string // from the root
	source []byte
	syntax ast.Node
}

func readPage(t *testing.T, name string) page {
	source, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return page{name, source, goldmark.DefaultParser().Parse(text.NewReader(source))}
}

func pages(t *testing.T) []page {
	all := []page{readPage(t, "README.md"), readPage(t, "CONTRIBUTING.md")}
	paths, _ := filepath.Glob(root + "/docs/*.md")
	for _, path := range paths {
		all = append(all, readPage(t, "docs/"+filepath.Base(path)))
	}
	return all
}

// nodes yields every N in p.
func nodes[N ast.Node](p page) iter.Seq[N] {
	var all []N
	_ = ast.Walk(p.syntax, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if n, ok := node.(N); ok && entering {
			all = append(all, n)
		}
		return ast.WalkContinue, nil
	})
	return slices.Values(all)
}

// blocks returns the text of p's blocks of code in one language.
func (p page) blocks(language string) (all []string) {
	for block := range nodes[*ast.FencedCodeBlock](p) {
		if string(block.Language(p.source)) == language {
			all = append(all, string(block.Lines().Value(p.source)))
		}
	}
	return all
}

// A block in no language would escape the other tests.
func TestBlocksNameTheirLanguage(t *testing.T) {
	for _, p := range pages(t) {
		for block := range nodes[*ast.FencedCodeBlock](p) {
			if !slices.Contains([]string{"go", "sh", "json", "text"}, string(block.Language(p.source))) {
				t.Errorf("%s: this is not marked go, sh, json or text:\n%s", p.name, block.Lines().Value(p.source))
			}
		}
	}
}

func TestLinks(t *testing.T) {
	for _, p := range pages(t) {
		for _, link := range p.links() {
			path, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(p.name), path)
			if path == "" {
				target = p.name
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s: %v", p.name, err)
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s: no heading for %s", p.name, link)
			}
		}
	}
}

// links returns the addresses in p that lead into the repository.
func (p page) links() (all []string) {
	for link := range nodes[*ast.Link](p) {
		all = append(all, string(link.Destination))
	}
	for image := range nodes[*ast.Image](p) {
		all = append(all, string(image.Destination))
	}
	return slices.DeleteFunc(all, func(link string) bool { return strings.Contains(link, "://") })
}

var notInAnchor = regexp.MustCompile(`[^\w -]`)

func (p page) anchors() (all []string) {
	for heading := range nodes[*ast.Heading](p) {
		words := notInAnchor.ReplaceAllString(string(heading.Lines().Value(p.source)), "")
		all = append(all, strings.ToLower(strings.ReplaceAll(words, " ", "-")))
	}
	return all
}

func TestReadmeListsEveryPage(t *testing.T) {
	all := pages(t)
	for _, p := range all[1:] {
		if !slices.Contains(all[0].links(), p.name) {
			t.Errorf("the README has no link to %s", p.name)
		}
	}
}
