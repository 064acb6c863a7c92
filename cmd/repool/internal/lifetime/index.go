package lifetime

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// An index is the SSA form of a build, and what its functions do to each other.
type index struct {
	loaded   *gocmd.Program
	ssa      *ssa.Program
	packages map[*types.Package]*packages.Package

	inFile     map[*token.File][]*ssa.Function
	functions  []*ssa.Function
	calls      map[*ssa.Function][]ssa.CallInstruction // static ones, by the generic callee
	invokes    map[string][]ssa.CallInstruction        // through interfaces, by the method's Id
	dynamic    map[arity][]ssa.CallInstruction         // of func values
	isValue    map[*ssa.Function]bool                  // it is used as a value
	closures   map[*ssa.Function][]*ssa.MakeClosure
	globals    map[*ssa.Global][]ssa.Instruction
	stores     map[fieldKey][]*ssa.Store
	aliased    map[fieldKey]bool      // the field's address is used for more than a load or a store
	boxes      [][]*ssa.MakeInterface // grouped by the type that is put in
	receives   []load
	sliceLoads []load
	typeTests  []*ssa.TypeAssert

	elsewhere   map[string]bool            // the names in the user's files that this build leaves out
	otherBodies map[string][]*ast.FuncDecl // their functions
	hasLibrary  bool                       // some package of the user's can be imported by others
	reflects    bool                       // functions may be called through package reflect

	runtimeTypes func() []types.Type // that an interface may hold, also through reflection
	implementers map[*types.Interface][]types.Type
}

type arity struct{ params, results int }

func arityOf(s *types.Signature) arity { return arity{s.Params().Len(), s.Results().Len()} }

func newIndex(loaded *gocmd.Program) *index {
	x := &index{loaded: loaded, ssa: ssa.NewProgram(loaded.Fset, ssa.InstantiateGenerics),
		packages: map[*types.Package]*packages.Package{}, inFile: map[*token.File][]*ssa.Function{},
		calls: map[*ssa.Function][]ssa.CallInstruction{}, invokes: map[string][]ssa.CallInstruction{}, dynamic: map[arity][]ssa.CallInstruction{},
		isValue: map[*ssa.Function]bool{}, closures: map[*ssa.Function][]*ssa.MakeClosure{}, globals: map[*ssa.Global][]ssa.Instruction{},
		stores: map[fieldKey][]*ssa.Store{}, aliased: map[fieldKey]bool{}, elsewhere: map[string]bool{},
		otherBodies: map[string][]*ast.FuncDecl{}}
	for _, pkg := range loaded.Packages {
		x.packages[pkg.Types] = pkg
		if pkg.IllTyped {
			x.ssa.CreatePackage(pkg.Types, nil, nil, false) // its functions have no bodies
		} else {
			x.ssa.CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, false)
		}
		if loaded.IsWhole {
			x.noteLinked(pkg)
		} else if gocmd.IsOwn(pkg) {
			x.hasLibrary = x.hasLibrary || isLibrary(pkg)
			x.noteUnread(pkg)
		}
	}
	r := reader{index: x, seen: map[*ssa.Function]bool{}}
	for _, pkg := range loaded.Packages {
		x.ssa.Package(pkg.Types).Build() // one at a time, so that a panic can be recovered
	}
	for _, pkg := range loaded.Packages {
		r.readPackage(pkg)
	}
	x.implementers = map[*types.Interface][]types.Type{}
	x.runtimeTypes = sync.OnceValue(x.ssa.RuntimeTypes)
	return x
}

func isLibrary(pkg *packages.Package) bool {
	return pkg.Name != "main" && !strings.HasSuffix(pkg.PkgPath, "_test") && !strings.Contains("/"+pkg.PkgPath+"/", "/internal/")
}

// noteUnread notes the names in the files of pkg whose code is not in the SSA form.
func (x *index) noteUnread(pkg *packages.Package) {
	files := pkg.IgnoredFiles
	if pkg.IllTyped {
		files = slices.Concat(files, pkg.GoFiles)
	}
	for _, name := range files {
		if filepath.Ext(name) != ".go" {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution) // it returns what it has
		if file == nil {
			continue
		}
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.Ident:
				x.elsewhere[n.Name] = true
			case *ast.FuncDecl:
				x.otherBodies[n.Name.Name] = append(x.otherBodies[n.Name.Name], n)
			}
		}
	}
}

// noteLinked notes the names that go:linkname joins outside the standard library. In a whole
// program, that is the only way left for unseen code to name something.
func (x *index) noteLinked(pkg *packages.Package) {
	if gocmd.IsStandard(pkg) {
		return
	}
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			for _, c := range group.List {
				if !strings.HasPrefix(c.Text, "//go:linkname ") {
					continue
				}
				if words := strings.Fields(c.Text); len(words) == 3 && x.isInOwn(words[2]) {
					x.elsewhere[words[1]], x.elsewhere[words[2][strings.LastIndexByte(words[2], '.')+1:]] = true, true
				}
			}
		}
	}
}

// isInOwn reports whether a name of the linker's is in one of the user's packages.
func (x *index) isInOwn(symbol string) bool {
	symbol = strings.ReplaceAll(symbol, "%2e", ".")
	return strings.HasPrefix(symbol, "main.") ||
		slices.ContainsFunc(x.loaded.Packages, func(p *packages.Package) bool { return gocmd.IsOwn(p) && strings.HasPrefix(symbol, p.PkgPath+".") })
}

// isOpen reports whether unseen code may name an object.
func (x *index) isOpen(object types.Object) bool {
	if object == nil || !x.isOwn(object.Pkg()) {
		return false
	}
	isMember := object.Parent() == nil // a library may hand out a value of an internal type
	return x.elsewhere[object.Name()] || object.Exported() && x.hasLibrary && (isLibrary(x.packages[object.Pkg()]) || isMember)
}

// isOfTest reports whether a type, or what it points to, is declared in a test.
func (x *index) isOfTest(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := t.(*types.Named)
	return ok && strings.HasSuffix(x.loaded.Fset.Position(named.Obj().Pos()).Filename, "_test.go")
}

func (x *index) isOwn(pkg *types.Package) bool {
	return x.packages[pkg] != nil && gocmd.IsOwn(x.packages[pkg])
}

// packageOf returns the package that has f's source, or nil if f is a wrapper.
func (x *index) packageOf(f *ssa.Function) *packages.Package {
	for f.Parent() != nil {
		f = f.Parent()
	}
	if f = generic(f); f.Pkg == nil {
		return nil
	}
	return x.packages[f.Pkg.Pkg]
}

func (x *index) isStandard(f *ssa.Function) bool {
	pkg := x.packageOf(f)
	return pkg != nil && gocmd.IsStandard(pkg)
}

func generic(f *ssa.Function) *ssa.Function { return cmp.Or(f.Origin(), f) }

// method returns the function behind a method of a type, or nil.
func (x *index) method(t types.Type, m *types.Func) *ssa.Function {
	if selection := x.ssa.MethodSets.MethodSet(t).Lookup(m.Pkg(), m.Name()); selection != nil {
		return x.ssa.MethodValue(selection)
	}
	return nil
}

// referrers returns the instructions that use v.
func (x *index) referrers(v ssa.Value) []ssa.Instruction {
	if global, ok := v.(*ssa.Global); ok {
		return x.globals[global]
	}
	if all := v.Referrers(); all != nil {
		return *all
	}
	return nil
}

// A reader fills an index.
type reader struct {
	*index
	seen   map[*ssa.Function]bool
	todo   []*ssa.Function
	groups typeutil.Map // the index in boxes of each type
}

func (r *reader) readPackage(pkg *packages.Package) {
	if pkg.IllTyped {
		return
	}
	r.reach(r.ssa.Package(pkg.Types).Func("init"))
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				// Another module's generic code runs only as the instances that the build has.
				if f := r.ssa.FuncValue(pkg.TypesInfo.Defs[decl.Name].(*types.Func)); f != nil && (!isGeneric(f) || gocmd.IsOwn(pkg)) {
					r.reach(f)
				}
			}
		}
	}
	for ; len(r.todo) > 0; r.todo = r.todo[1:] {
		r.readFunction(r.todo[0])
	}
}

func (r *reader) reach(f *ssa.Function) {
	if f != nil && !r.seen[f] {
		r.seen[f], r.todo = true, append(r.todo, f)
	}
}

func (r *reader) readFunction(f *ssa.Function) {
	r.functions = append(r.functions, f)
	if f.Syntax() != nil {
		file := r.loaded.Fset.File(f.Syntax().Pos())
		r.inFile[file] = append(r.inFile[file], f)
	}
	if strings.HasPrefix(f.Synthetic, "instantiation wrapper") {
		r.reach(f.Origin())
	}
	var operands []*ssa.Value
	for _, block := range f.Blocks {
		for _, instr := range block.Instrs {
			callee := r.readInstruction(instr)
			operands = instr.Operands(operands[:0])
			for _, operand := range operands {
				switch v := (*operand).(type) {
				case *ssa.Function:
					r.reach(v)
					if operand != callee {
						r.isValue[generic(v)] = true
					}
				case *ssa.Global:
					r.globals[v] = append(r.globals[v], instr)
				case *ssa.MakeClosure:
					if operand != callee {
						r.isValue[generic(v.Fn.(*ssa.Function))] = true
					}
				}
			}
		}
	}
}

// readInstruction returns the operand of instr that names a function without making it a value.
func (r *reader) readInstruction(instr ssa.Instruction) *ssa.Value {
	r.readLoad(instr)
	switch instr := instr.(type) {
	case ssa.CallInstruction:
		r.readCall(instr)
		return &instr.Common().Value
	case *ssa.MakeClosure:
		f := instr.Fn.(*ssa.Function)
		r.closures[f] = append(r.closures[f], instr)
		return &instr.Fn
	case *ssa.FieldAddr:
		r.readField(instr)
	case *ssa.TypeAssert:
		r.typeTests = append(r.typeTests, instr)
	case *ssa.MakeInterface:
		r.readBox(instr)
	}
	return nil
}

func (r *reader) readBox(box *ssa.MakeInterface) {
	group, seen := r.groups.At(box.X.Type()).(int)
	if !seen {
		group, r.boxes = len(r.boxes), append(r.boxes, nil)
		r.groups.Set(box.X.Type(), group)
		for selection := range r.ssa.MethodSets.MethodSet(box.X.Type()).Methods() {
			if m := selection.Obj().(*types.Func); m.Origin() != m { // no declaration has this instance
				r.reach(r.ssa.MethodValue(selection))
			}
		}
	}
	r.boxes[group] = append(r.boxes[group], box)
}

func (r *reader) readCall(instr ssa.CallInstruction) {
	call := instr.Common()
	_, isBuiltin := call.Value.(*ssa.Builtin)
	switch callee := call.StaticCallee(); {
	case call.IsInvoke():
		r.invokes[call.Method.Id()] = append(r.invokes[call.Method.Id()], instr)
	case callee != nil:
		r.calls[generic(callee)] = append(r.calls[generic(callee)], instr)
		if isReflection(callee) && strings.HasPrefix(callee.Name(), "Call") {
			// Package testing calls only fuzz targets, whose arguments are plain data.
			pkg := r.packageOf(instr.Parent())
			r.reflects = r.reflects || pkg != nil && pkg.PkgPath != "reflect" && pkg.PkgPath != "testing"
		}
	case !isBuiltin:
		r.dynamic[arityOf(call.Signature())] = append(r.dynamic[arityOf(call.Signature())], instr)
	}
}

func (r *reader) readField(address *ssa.FieldAddr) {
	of := structOf(address)
	if of == nil || !canPoint(of.Field(address.Field).Type()) {
		return
	}
	key := keyOf(of, address.Field)
	for _, user := range *address.Referrers() {
		store, isStore := user.(*ssa.Store)
		if _, isLoad := user.(*ssa.UnOp); isStore && store.Val != address {
			r.stores[key] = append(r.stores[key], store)
		} else if !isLoad {
			r.aliased[key] = true
		}
	}
}

func isReflection(f *ssa.Function) bool {
	object := f.Object()
	if object == nil || object.Pkg() == nil {
		return false
	}
	path := object.Pkg().Path()
	return path == "reflect" || path == "internal/reflectlite" || path == "internal/abi" && strings.HasPrefix(object.Name(), "Type")
}
