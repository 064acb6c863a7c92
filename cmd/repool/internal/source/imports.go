package source

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A parsed is a file whose imports are edited as text, so that no other
// line moves.
type parsed struct {
	*ast.File
	text  []byte
	lines *token.File
}

func parse(text []byte) (*parsed, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	return &parsed{file, text, fset.File(file.Pos())}, nil
}

// fixImports gives text the wanted imports, and takes out those that old used
// and text does not.
func (c Change) fixImports(old, text []byte) ([]byte, error) {
	before, err := parse(old)
	if err != nil {
		return nil, err
	}
	s, err := parse(text)
	edit := func(edits ...Edit) {
		if err == nil {
			s, err = parse(splice(s.text, edits...))
		}
	}
	for _, spec := range before.Imports {
		name := nameOf(spec)
		if spec.Name == nil {
			name = cmp.Or(c.Packages[pathOf(spec)], name)
		}
		if err == nil && before.uses(name) && !s.uses(name) {
			if unused := s.find(nameOf(spec), pathOf(spec)); unused != nil {
				edit(s.remove(unused))
			}
		}
	}
	for _, want := range c.Imports {
		if err != nil {
			break
		}
		spec, name := want.spec(), cmp.Or(want.Name, path.Base(want.Path))
		switch replaced := s.find("", want.Replaces); {
		case replaced != nil && len(s.declOf(replaced).Specs) == 1:
			edit(Edit{Start: s.offset(replaced.Path.Pos()), End: s.offset(replaced.Path.End()), New: strconv.Quote(want.Path)})
		case replaced != nil:
			start, end := s.span(replaced)
			spec = string(s.text[start:s.offset(replaced.Path.Pos())]) + strconv.Quote(want.Path) + string(s.text[s.offset(replaced.Path.End()):end])
			if edit(s.remove(replaced)); err == nil {
				edit(s.add(strings.ReplaceAll(spec, "\n\t", "\n"), want.Path)...)
			}
		case want.Replaces == "" && s.find(name, want.Path) == nil:
			edit(s.add(spec, want.Path)...)
		}
	}
	if err != nil {
		return nil, err
	}
	return s.text, nil
}

// spec writes the import, with its name only if that is not the last word of its path.
func (i Import) spec() string {
	if i.Name != "" && i.Name != path.Base(i.Path) {
		return i.Name + " " + strconv.Quote(i.Path)
	}
	return strconv.Quote(i.Path)
}

func pathOf(spec *ast.ImportSpec) string {
	unquoted, _ := strconv.Unquote(spec.Path.Value) // it has parsed
	return unquoted
}

// nameOf guesses the name of an import. If the guess is wrong, the import seems
// never to be used, and is left alone.
func nameOf(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(pathOf(spec))
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

func (s *parsed) offset(pos token.Pos) int { return s.lines.Offset(pos) }
func (s *parsed) line(pos token.Pos) int   { return s.lines.PositionFor(pos, false).Line }

// uses reports whether a package of that name is referred to.
func (s *parsed) uses(name string) bool {
	for n := range ast.Preorder(s.File) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok && id.Name == name && id.Obj == nil {
				return true
			}
		}
	}
	return false
}

// find returns the import of a path, or nil. An empty name matches any.
func (s *parsed) find(name, importPath string) *ast.ImportSpec {
	for _, spec := range s.Imports {
		if pathOf(spec) == importPath && (name == "" || nameOf(spec) == name) {
			return spec
		}
	}
	return nil
}

func (s *parsed) decls() (all []*ast.GenDecl) {
	for _, decl := range s.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			all = append(all, decl)
		}
	}
	return all
}

func (s *parsed) declOf(spec *ast.ImportSpec) *ast.GenDecl {
	decls := s.decls()
	return decls[slices.IndexFunc(decls, func(d *ast.GenDecl) bool { return slices.Contains(d.Specs, ast.Spec(spec)) })]
}

// span returns the bytes of an import, with the comments above and beside it.
func (s *parsed) span(spec *ast.ImportSpec) (start, end int) {
	start = s.offset(spec.Pos())
	if spec.Doc != nil {
		start = s.offset(spec.Doc.Pos())
	}
	if spec.Comment != nil {
		return start, lineEnd(s.text, s.offset(spec.Comment.End()))
	}
	return start, lineEnd(s.text, s.offset(spec.Path.End()))
}

// remove takes out an import, with the line and the group that only it was in.
func (s *parsed) remove(spec *ast.ImportSpec) Edit {
	start, end := s.span(spec)
	if decl := s.declOf(spec); len(decl.Specs) == 1 {
		start, end = s.offset(decl.Pos()), max(end, lineEnd(s.text, s.offset(decl.End())))
	}
	before, after := bytes.TrimRight(s.text[:start], " \t\r\n"), bytes.TrimLeft(s.text[end:], " \t\r\n")
	breaksBefore, breaksAfter := bytes.Count(s.text[len(before):start], lf), bytes.Count(s.text[end:len(s.text)-len(after)], lf)
	switch {
	case bytes.HasPrefix(after, []byte(";")):
		return Edit{Start: start, End: len(s.text) - len(after) + 1}
	case bytes.HasPrefix(after, []byte(")")), breaksBefore <= breaksAfter && !bytes.HasSuffix(before, []byte("(")):
		return Edit{Start: len(before), End: end}
	}
	return Edit{Start: start, End: len(s.text) - len(after)}
}

// add puts an import where goimports would: in order, and with standard packages
// in a group before the others.
func (s *parsed) add(spec, importPath string) []Edit {
	insert := func(offset int, text string) Edit { return Edit{Start: offset, End: offset, New: text} }
	after := s.Name.End()
	for _, decl := range s.decls() {
		after = decl.End()
		if len(decl.Specs) == 0 || slices.ContainsFunc(decl.Specs, func(s ast.Spec) bool { return pathOf(s.(*ast.ImportSpec)) == "C" }) {
			continue // cgo's preamble belongs to its declaration
		}
		first, last := decl.Specs[0].(*ast.ImportSpec), decl.Specs[len(decl.Specs)-1].(*ast.ImportSpec)
		start, end := s.span(first)
		if !decl.Lparen.IsValid() && len(s.decls()) == 1 && end == endOfLine(s.text, end) {
			specs, gap := []string{string(s.text[start:end]), strings.ReplaceAll(spec, "\n", "\n\t")}, "\n\t"
			isFirst := importPath < pathOf(first)
			if isStandard(importPath) != isStandard(pathOf(first)) {
				isFirst, gap = isStandard(importPath), "\n\n\t"
			}
			if isFirst {
				slices.Reverse(specs)
			}
			return []Edit{{Start: start, End: end, New: "(\n\t" + strings.Join(specs, gap) + "\n)"}}
		}
		if !decl.Lparen.IsValid() || s.line(decl.Lparen) == s.line(first.Pos()) || s.line(decl.Rparen) == s.line(last.Pos()) {
			continue
		}
		group := s.groupFor(decl, importPath)
		for _, other := range group {
			if pathOf(other) > importPath {
				start, _ := s.span(other)
				return []Edit{insert(start, spec+"\n")}
			}
		}
		switch {
		case group != nil:
			_, end = s.span(group[len(group)-1])
			return []Edit{insert(end, "\n"+spec)}
		case isStandard(importPath):
			return []Edit{insert(start, spec+"\n\n")}
		}
		_, end = s.span(last)
		return []Edit{insert(end, "\n\n"+spec)}
	}
	comments := strings.LastIndexByte(spec, '\n') + 1
	return []Edit{insert(lineEnd(s.text, s.offset(after)), "\n\n"+spec[:comments]+"import "+spec[comments:])}
}

// groupFor returns the first run of imports that has one of the same kind as
// importPath: standard, or not.
func (s *parsed) groupFor(decl *ast.GenDecl, importPath string) []*ast.ImportSpec {
	var groups [][]*ast.ImportSpec
	previous := 0
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ImportSpec)
		start, end := s.span(spec)
		if groups == nil || bytes.Count(s.text[min(previous, start):start], lf) > 1 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1], previous = append(groups[len(groups)-1], spec), end
	}
	for _, group := range groups {
		if slices.ContainsFunc(group, func(other *ast.ImportSpec) bool { return isStandard(pathOf(other)) == isStandard(importPath) }) {
			return group
		}
	}
	return nil
}
