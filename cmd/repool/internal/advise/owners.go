package advise

import (
	"go/ast"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A compressor allocates at its first Write, and a Buffer whenever it is full. That
// may be far from the line that made them, which is the one to change. This file finds
// that line. If it guesses wrong, a patch gains nothing, but is still safe.

// codecOf finds who made the compressor or the PNG encoder that allocates.
// The frame first is the innermost outside the standard library.
func (a *advisor) codecOf(stack []locate.Place, first int) (s subject, at int, ok bool) {
	in := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(stack[at].Frame.Function, prefix) })
	}
	for at < first && in("bufio.New", "hash/") {
		at++
	}
	inner := at
	for at < first && in("compress/flate.", "compress/gzip.", "compress/zlib.") {
		at++
	}
	outermost := at - 1
	for at < first && in("image/png.", "bufio.(*Writer)") {
		at++
	}
	if at == first && at > inner && stack[at-1].Frame.Package() == "image/png" {
		s = a.callAt(stack[first], stack[first-1].Frame)
		s.kind = codec
		call, _ := s.node.(*ast.CallExpr)
		return s, first, call != nil && strings.HasSuffix(s.File.Callee(call), ".Encode") && strings.Contains(s.File.Callee(call), "image/png.")
	}
	if outermost >= inner && slices.ContainsFunc(stack[outermost:first], func(p locate.Place) bool {
		return p.Frame.Function == "archive/zip.newFlateWriter" || p.Frame.Function == "archive/zip.(*pooledFlateWriter).Write"
	}) {
		return a.nearestConstructor(stack, first, "archive/zip.NewWriter")
	}
	if outermost < inner || slices.ContainsFunc(stack[outermost:first], makesItsOwnCodec) {
		return s, 0, false
	}

	standard, name := stack[outermost].Frame.Split()
	if strings.Contains(name, "Writer") {
		return a.nearestConstructor(stack, first, standard+".NewWriter "+standard+".NewWriterLevel "+standard+".NewWriterDict "+standard+".NewWriterLevelDict")
	}
	return a.nearestConstructor(stack, first, standard+".NewReader "+standard+".NewReaderDict")
}

// resettableOf is codecOf for the compressors of other modules.
func (a *advisor) resettableOf(stack []locate.Place) (s subject, at int, ok bool) {
	var names []string
	for ; at < len(stack); at++ {
		frame := stack[at].Frame
		isInside, found := stack[at].Owner == locate.Standard, []string(nil)
		for _, row := range contract.Resettables {
			if row.Module == "" || stack[at].Owner != locate.Dependency || !strings.HasPrefix(frame.Package()+"/", row.Module+"/") {
				continue
			}
			dot := strings.LastIndexByte(row.Type, '.')
			if isInside = true; contract.Lists(row.New, frame.Function) || strings.HasPrefix(frame.Function, row.Type[1:dot]+".(*"+row.Type[dot+1:]+").") {
				found = append(found, row.New)
			}
		}
		if found != nil {
			names = found
		}
		if !isInside {
			break
		}
	}
	if names == nil {
		return s, 0, false
	}
	return a.nearestConstructor(stack, min(at, len(stack)-1), strings.Join(names, " "))
}

// nearestConstructor finds a call of one of the named functions, in or near those of a stack from
// the frame first outward.
func (a *advisor) nearestConstructor(stack []locate.Place, first int, names string) (s subject, at int, ok bool) {
	key := constructorsKey{names: names}
	for _, isNear := range []func(made subject, p locate.Place) bool{
		func(made subject, p locate.Place) bool {
			return made.Func == p.Func && a.Line(made.node.Pos()) <= p.Line
		},
		func(made subject, p locate.Place) bool {
			return made.Func.Pos() <= p.Func.Pos() && p.Func.End() <= made.Func.End()
		},
		func(made subject, p locate.Place) bool { return made.File == p.File && !p.File.IsTest() },
		func(made subject, _ locate.Place) bool { return !made.File.IsTest() },
	} {
		for at, p := range stack {
			if at < first || p.Owner == locate.Standard || p.File == nil {
				continue
			}
			key.pkg = p.File.Pkg
			for _, made := range slices.Backward(a.constructorsOf(key)) {
				if isNear(made, p) {
					return made, at, true
				}
			}
		}
	}
	if stack[first].Owner != locate.User && first < len(stack)-1 { // a compressor's own goroutine has no caller
		return s, 0, false
	}
	return a.onlyConstructor(key, first)
}

func makesItsOwnCodec(p locate.Place) bool {
	return slices.Contains([]string{"archive/zip", "image/png", "runtime/pprof"}, p.Frame.Package()) || strings.HasPrefix(p.Frame.Function, "net/http.(*gzipReader)")
}

// onlyConstructor is for a compressor that one package makes and another writes to.
func (a *advisor) onlyConstructor(key constructorsKey, at int) (subject, int, bool) {
	var all []subject
	for _, pkg := range a.Packages {
		if key.pkg = pkg; pkg.ForTest == "" && gocmd.IsOwn(pkg) {
			all = append(all, a.constructorsOf(key)...)
		}
	}
	if all = slices.DeleteFunc(all, func(s subject) bool { return s.File.IsTest() }); len(all) != 1 {
		return subject{}, 0, false
	}
	return all[0], at, true
}

type constructorsKey struct {
	pkg   *packages.Package
	names string
}

// constructorsOf returns a package's calls of such functions as gzip.NewWriterLevel.
func (a *advisor) constructorsOf(key constructorsKey) []subject {
	all, known := a.constructors[key]
	if known {
		return all
	}
	for _, f := range a.FilesOf(key.pkg) {
		ast.PreorderStack(f.File, nil, func(n ast.Node, around []ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && contract.Lists(key.names, a.CalleeName(f.Root().At(call))) {
				all = append(all, subject{Place: a.PlaceOf(f, around), kind: codec, node: call})
			}
			return true
		})
	}
	a.constructors[key] = all
	return all
}

// passesWrites matches the standard functions that write to a Buffer of their caller's.
// The others, such as json.Marshal, have Buffers of their own.
var passesWrites = regexp.MustCompile(`^(bytes|bufio|io|strings|fmt|os|compress/.*|archive/.*|image/.*|mime/.*|text/template|` +
	`encoding/(base32|base64|binary|csv|gob|hex|pem|xml))\.|^encoding/json\.\(\*Encoder\)\.Encode$`)

// bufferOf finds the local variable that is the bytes.Buffer that grows.
func (a *advisor) bufferOf(stack []locate.Place) (s subject, at int, ok bool) {
	isBuffer := func(f allocs.Frame) bool {
		return strings.HasPrefix(f.Function, "bytes.(*Buffer).") && f.Function != "bytes.(*Buffer).String" || f.Function == "bytes.growSlice"
	}
	for at < len(stack) && isBuffer(stack[at].Frame) {
		at++
	}
	if at == 0 || at == len(stack) || stack[at].Owner == locate.Standard && !passesWrites.MatchString(stack[at].Frame.Function) {
		return s, 0, false
	}
	if call, ok := a.callAt(stack[at], stack[at-1].Frame).node.(*ast.CallExpr); ok && isOnField(stack[at].File, call) {
		return s, 0, false
	}
	for ; at < len(stack); at++ {
		p := stack[at]
		if p.Owner == locate.Standard || p.File == nil {
			continue
		}
		locals := a.buffersAt(p)
		for _, local := range locals {
			if a.isOnLine(p, local.node.(*ast.Ident)) {
				return local, at, true
			}
		}
		if len(locals) > 0 {
			return locals[len(locals)-1], at, true
		}
	}
	return s, 0, false
}

// isOnField reports whether call is of a method of a Buffer that is part of something else.
func isOnField(f *source.File, call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !strings.HasPrefix(f.Callee(call), "(*bytes.Buffer).") {
		return false
	}
	name, isName := method.X.(*ast.Ident)
	return !isName || !isBufferType(f.Pkg.TypesInfo.TypeOf(name))
}

func isBufferType(t types.Type) bool {
	return t != nil && strings.TrimPrefix(t.String(), "*") == "bytes.Buffer"
}

// buffersAt returns the bytes.Buffers that are declared in a body and in scope at p.
func (a *advisor) buffersAt(p locate.Place) []subject {
	all, known := a.locals[p]
	if known {
		return all
	}
	ast.PreorderStack(p.File.File, nil, func(n ast.Node, around []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			v, ok := p.File.Pkg.TypesInfo.Defs[id].(*types.Var)
			if ok && v.Kind() == types.LocalVar && id.Name != "_" && isBufferType(v.Type()) && a.Line(v.Pos()) <= p.Line && p.Line <= a.Line(v.Parent().End()) {
				all = append(all, subject{Place: a.PlaceOf(p.File, around), kind: buffer, node: id})
			}
		}
		return len(around) != 1 || n.Pos() <= p.Func.Pos() && p.Func.End() <= n.End()
	})
	a.locals[p] = all
	return all
}

func (a *advisor) isOnLine(p locate.Place, declared *ast.Ident) bool {
	info := p.File.Pkg.TypesInfo
	for n := range p.Nodes() {
		if id, ok := n.(*ast.Ident); ok && info.Uses[id] == info.Defs[declared] && a.Line(id.Pos()) == p.Line {
			return true
		}
	}
	return false
}

// shortName returns a name such as "gzip.NewWriter" for "compress/gzip.NewWriter".
func shortName(full string) string {
	return strings.NewReplacer("(", "", ")", "", "*", "").Replace(path.Base(full))
}
