package source

import (
	"bytes"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// An Editor adds edits of one file to a Change. It does not ask whether the file
// may be edited: [File.WhyNotEditable] says that.
type Editor struct {
	*File
	Change *Change
}

// Edit returns an Editor that starts a new Change.
func (f *File) Edit() Editor { return f.EditIn(new(Change)) }

// EditIn returns an Editor that adds to c, which may have edits of other files too.
func (f *File) EditIn(c *Change) Editor {
	if c.Packages == nil {
		c.Packages = map[string]string{}
	}
	for _, imported := range f.Pkg.Types.Imports() {
		c.Packages[imported.Path()] = imported.Name()
	}
	return Editor{f, c}
}

// Replace replaces what lies between two positions. An edit that the Change has
// already is not made again.
func (e Editor) Replace(start, end token.Pos, text string) {
	edit := Edit{e.Name, int(start - e.FileStart), int(end - e.FileStart), text}
	if !slices.Contains(e.Change.Edits, edit) && (start < end || text != "") {
		e.Change.Edits = append(e.Change.Edits, edit)
	}
}

// ReplaceNode replaces some syntax.
func (e Editor) ReplaceNode(n ast.Node, text string) { e.Replace(n.Pos(), n.End(), text) }

// Insert adds text at a position.
func (e Editor) Insert(pos token.Pos, text string) { e.Replace(pos, pos, text) }

// AddLines adds lines after what ends at pos, and after the comment on its line.
func (e Editor) AddLines(pos token.Pos, lines ...string) {
	e.Insert(e.LineEnd(pos), "\n"+strings.Join(lines, "\n"))
}

// RemoveStatement removes a statement of a block, and its line if it has one to itself.
func (e Editor) RemoveStatement(stmt ast.Node) {
	if text, offset := e.Bytes(), int(stmt.Pos()-e.FileStart); text != nil {
		start := lineStart(text, offset)
		if len(bytes.TrimSpace(text[start:offset])) == 0 && lineEnd(text, int(stmt.End()-e.FileStart)) == endOfLine(text, int(stmt.End()-e.FileStart)) {
			e.Replace(e.FileStart+token.Pos(start-1), e.LineEnd(stmt.End()), "")
			return
		}
	}
	e.ReplaceNode(stmt, "")
}

// Import returns what goes before a package's names at pos, as in "bytes.", and imports
// the package if need be. The package's name must be the last word of its path.
func (e Editor) Import(pos token.Pos, importPath string) string {
	return e.importNamed(pos, importPath, path.Base(importPath))
}

func (e Editor) importNamed(pos token.Pos, importPath, name string) string {
	if importPath == e.Pkg.PkgPath {
		return ""
	}
	for _, spec := range e.Imports {
		switch imported := e.Pkg.TypesInfo.PkgNameOf(spec); {
		case imported == nil || imported.Imported().Path() != importPath:
		case imported.Name() == ".":
			return ""
		case e.Lookup(imported.Name(), pos) == imported:
			return imported.Name() + "."
		}
	}
	name = FirstFree(name, func(name string) bool {
		return e.Lookup(name, pos) != nil || e.Lookup(name, e.File.File.Name.End()) != nil || e.IsDeclared(name) ||
			slices.ContainsFunc(e.Change.Imports, func(i Import) bool { return i.File == e.Name && i.Name == name && i.Path != importPath })
	})
	if wanted := (Import{File: e.Name, Name: name, Path: importPath}); !slices.Contains(e.Change.Imports, wanted) {
		e.Change.Imports = append(e.Change.Imports, wanted)
	}
	return name + "."
}

// SwapImport imports another package in place of one, under the same name.
func (e Editor) SwapImport(from, to string) {
	e.Change.Imports = append(e.Change.Imports, Import{File: e.Name, Path: to, Replaces: from})
}

// TextEdits returns the file's edits, and those that add its imports, for an analyzer's
// suggested fix. It neither swaps nor removes an import.
func (e Editor) TextEdits() (all []analysis.TextEdit) {
	c := e.Change.in(e.Name)
	if text := e.Bytes(); text != nil {
		parsed := &parsed{e.File.File, text, e.Fset.File(e.FileStart)}
		for _, wanted := range c.Imports {
			c.Edits = append(c.Edits, parsed.add(wanted.spec(), wanted.Path)...)
		}
	}
	for _, edit := range c.Edits {
		all = append(all, analysis.TextEdit{Pos: e.FileStart + token.Pos(edit.Start), End: e.FileStart + token.Pos(edit.End), NewText: []byte(edit.New)})
	}
	return all
}
