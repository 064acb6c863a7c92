package escape

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// These functions of the standard library are too hard to follow, because they use
// reflection, pools or function values.
var (
	// borrowers use a reader or a writer only until they return.
	borrowers = set(`fmt.Fprint fmt.Fprintf fmt.Fprintln io.Copy io.CopyN io.CopyBuffer io.ReadAll
		(*text/template.Template).Execute (*text/template.Template).ExecuteTemplate
		(*html/template.Template).Execute (*html/template.Template).ExecuteTemplate
		encoding/pem.Encode image/gif.Encode image/gif.EncodeAll image/jpeg.Encode image/jpeg.Decode
		image/png.Encode image/png.Decode (*image/png.Encoder).Encode`)

	// wrappers keep a reader or a writer in their result, and nowhere else. The methods
	// of that result only read from it or write to it.
	wrappers = set(`archive/tar.NewWriter archive/zip.NewWriter bufio.NewScanner bufio.NewWriter bufio.NewWriterSize
		compress/flate.NewReader compress/flate.NewReaderDict compress/flate.NewWriter compress/flate.NewWriterDict
		compress/gzip.NewReader compress/gzip.NewWriter compress/gzip.NewWriterLevel
		compress/zlib.NewReader compress/zlib.NewReaderDict compress/zlib.NewWriter compress/zlib.NewWriterLevel compress/zlib.NewWriterLevelDict
		encoding/base32.NewDecoder encoding/base32.NewEncoder encoding/base64.NewDecoder encoding/base64.NewEncoder
		encoding/csv.NewReader encoding/csv.NewWriter encoding/gob.NewDecoder encoding/gob.NewEncoder
		encoding/hex.NewDecoder encoding/hex.NewEncoder encoding/json.NewDecoder encoding/json.NewEncoder
		encoding/xml.NewEncoder mime/multipart.NewWriter text/tabwriter.NewWriter`)

	// scanners read or fill a slice, and keep nothing of it.
	scanners = set(`crypto/rand.Read crypto/md5.Sum crypto/sha1.Sum crypto/sha256.Sum224 crypto/sha256.Sum256
		crypto/sha512.Sum384 crypto/sha512.Sum512 crypto/subtle.XORBytes hash/adler32.Checksum
		hash/crc32.Checksum hash/crc32.ChecksumIEEE hash/crc32.Update hash/crc64.Checksum hash/crc64.Update`)

	// printers keep nothing of a slice of numbers that they print.
	printers = set(`fmt.Errorf fmt.Fprint fmt.Fprintf fmt.Fprintln fmt.Print fmt.Printf fmt.Println fmt.Sprint fmt.Sprintf fmt.Sprintln`)
)

// asStandard gives poolio's functions the names of those that they stand in for.
var asStandard = strings.NewReplacer(
	poolio+"/gzip.", "compress/gzip.", poolio+"/zlib.", "compress/zlib.", poolio+"/flate.", "compress/flate.",
	poolio+"/png.", "image/png.", poolio+".", "io.")

const poolio = "github.com/repool-go/repool/poolio"

// byContract reports whether it is known what callee does with parameter i, and notes that.
func (t *tracker) byContract(instr ssa.CallInstruction, callee *ssa.Function, i int, p *path) bool {
	object, ok := callee.Object().(*types.Func)
	if !ok || callee.Synthetic != "" && callee.Syntax() == nil { // a wrapper, which calls the real one
		return false
	}
	name, isMethod := asStandard.Replace(object.FullName()), callee.Signature.Recv() != nil
	if name == object.FullName() && !t.isStandard(callee) {
		return false
	}
	switch {
	case isMethod && i == 0 && p == nil && t.isBuffer:
		t.use(instr, object.Name(), true)
		return true
	case isMethod && i == 0 && p.is(viaWrapper):
		t.wrapResults(instr)
		return true
	case p == nil && !t.isBuffer:
		return scanners[name] || isMethod && i == 1 && t.lend(instr, object)
	case printers[name] && p.is(viaPointer) && p.rest.is(viaInterface):
		slice, ok := types.Unalias(p.rest.boxed).(*types.Slice) // a named one could have a String method
		return ok && types.Unalias(slice.Elem()) == slice.Elem().Underlying() && isPlain(slice.Elem())
	case !borrowers[name] && !wrappers[name] || !t.isStandardStream(p):
		return false
	}
	if isMethod {
		i--
	}
	method := streamMethod(name, callee.Signature.Params().At(i).Type())
	if method == "" {
		return false
	}
	if t.isBuffer && !p.is(viaWrapper) {
		t.use(instr, method, borrowers[name])
	} else if !t.isBuffer && method == "WriteTo" {
		t.trust(instr, "Write")
	} else if !t.isBuffer && method == "ReadFrom" {
		t.trust(instr, "Read")
	}
	if wrappers[name] {
		t.wrapResults(instr)
	}
	return true
}

// isStandardStream reports whether p is that of a reader or writer whose methods
// are all the standard library's, and hold only what they were made with.
func (t *tracker) isStandardStream(p *path) bool {
	return p.is(viaWrapper) || p.is(viaInterface) && slices.Contains([]string{"*bytes.Buffer", "*bytes.Reader"}, types.TypeString(types.Unalias(p.boxed), nil))
}

// streamMethod returns the most that a borrower or a wrapper does with a parameter.
func streamMethod(function string, parameter types.Type) string {
	switch parameter.String() {
	case "io.Writer":
		if strings.HasPrefix(function, "io.Copy") || strings.HasPrefix(function, "bufio.") {
			return "ReadFrom"
		}
		return "Write"
	case "io.Reader":
		if function == "io.Copy" || function == "io.CopyBuffer" {
			return "WriteTo"
		}
		return "Read"
	}
	return ""
}

// use notes a method of the Buffer, which is called during instr if now is set.
func (t *tracker) use(instr ssa.CallInstruction, method string, now bool) {
	u := Use{Method: method, Pos: instr.Pos()}
	if now && instr.Value() != nil && instr.Parent() == t.origin.Parent() {
		u.call = instr
	}
	t.uses = append(t.uses, u)
	switch method { // these lend its memory out
	case "WriteTo":
		t.trust(instr, "Write")
	case "ReadFrom":
		t.trust(instr, "Read")
	}
}

// wrapResults takes each pointer or interface that a call returns for another wrapper.
func (t *tracker) wrapResults(instr ssa.CallInstruction) {
	results := instr.Common().Signature().Results()
	for i := range results.Len() {
		result := results.At(i).Type()
		_, isPointer := result.Underlying().(*types.Pointer)
		switch {
		case instr.Value() == nil, !isPointer && !types.IsInterface(result), result.String() == "error":
		case results.Len() == 1:
			t.add(instr.Value(), t.wrapper())
		default:
			t.add(instr.Value(), t.inField(i, t.wrapper()))
		}
	}
}

// byInterfaceContract is byContract for argument i of a method of an interface.
func (t *tracker) byInterfaceContract(instr ssa.CallInstruction, i int, p *path) bool {
	call := instr.Common()
	if p != nil || i != 0 || t.isBuffer {
		return false
	}
	if call.Method.Name() == "Sum" && call.Method.Pkg().Path() == "hash" { // it appends to its argument
		if instr.Value() != nil {
			t.add(instr.Value(), nil)
		}
		return true
	}
	return t.lend(instr, call.Method)
}

// lend reports whether m is a method that package io forbids to keep its argument.
func (t *tracker) lend(instr ssa.Instruction, m *types.Func) bool {
	if isLending(m) {
		t.trust(instr, m.Name())
	}
	return isLending(m)
}

func isLending(m *types.Func) bool {
	params := []types.Type{types.NewSlice(types.Typ[types.Byte])}
	switch m.Name() {
	case "Read", "Write":
	case "ReadAt", "WriteAt":
		params = append(params, types.Typ[types.Int64])
	default:
		return false
	}
	matches := func(tuple *types.Tuple, want ...types.Type) bool {
		return slices.EqualFunc(slices.Collect(tuple.Variables()), want, func(v *types.Var, t types.Type) bool { return types.Identical(v.Type(), t) })
	}
	return matches(m.Signature().Params(), params...) && matches(m.Signature().Results(), types.Typ[types.Int], types.Universe.Lookup("error").Type())
}

// trust relies on the contract of a method, unless the user's own code is seen to break it.
func (t *tracker) trust(instr ssa.Instruction, method string) {
	if _, isParameter := t.origin.(*ssa.Parameter); isParameter {
		return // Keeper is asking, and looks at each of the others itself
	}
	if e := t.Keeper(t.pkg, method); e != nil {
		t.escape(instr, *e)
	}
}

// Keeper returns a Read or Write method that keeps its argument, or nil. Such a method
// works by luck while every call has fresh memory. It looks in the user's modules,
// and in the tests of pkg.
func (a *Analyzer) Keeper(pkg *packages.Package, method string) *Escape {
	for _, other := range a.program.Packages {
		if !gocmd.IsOwn(other) || other.IllTyped || other.ForTest != "" && strings.TrimSuffix(other.PkgPath, "_test") != pkg.PkgPath {
			continue
		}
		for _, name := range other.Types.Scope().Names() {
			named, ok := other.Types.Scope().Lookup(name).Type().(*types.Named)
			if !ok || named.Obj().Name() != name || named.Obj().Pkg() != other.Types {
				continue
			}
			for m := range named.Methods() {
				if m.Name() != method || !isLending(m) || other.ForTest != "" && !a.isInTest(m.Pos()) {
					continue
				}
				if e := a.keeps(other, a.ssa.FuncValue(m)); e != nil {
					return e
				}
			}
		}
	}
	return nil
}

func (a *Analyzer) isInTest(pos token.Pos) bool {
	return strings.HasSuffix(a.program.Fset.File(pos).Name(), "_test.go")
}

func (a *Analyzer) keeps(pkg *packages.Package, f *ssa.Function) *Escape {
	e, known := a.kept[f]
	if !known && a.hasBody(f) {
		if found := a.track(pkg, f.Params[1], false).surest(); found != nil && found.Way < Kept {
			e = &Escape{Way: Kept, Name: functionName(f), Pos: f.Pos()}
		}
		a.kept[f] = e
	}
	return e
}
