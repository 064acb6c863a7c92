package probe

import (
	"io"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/profile/instrument/probe/symtab"
)

// A variable is what a row is named after.
type variable struct {
	sought bool
	name   string // without a variable or a symbol table, the place of first use
}

// anchor is a variable of known name, which shows where the program was loaded.
var anchor = symtab.Anchor{Name: "internal/runtime.anchor"}

func nameVariables(files Files, rows []*row) {
	var unnamed []*row
	var queries []symtab.Query
	for _, r := range rows {
		if !r.variable.sought && r.address|r.holder != 0 {
			r.variable.sought = true
			unnamed = append(unnamed, r)
			queries = append(queries, symtab.Query{Address: uint64(r.address)}, symtab.Query{Address: uint64(r.holder)})
		}
	}
	if unnamed == nil {
		return
	}
	anchor.Address = uint64(addressOf(&anchor))
	files.ReadExecutable(func(file io.ReaderAt) { symtab.Resolve(file, anchor, queries) })
	for i, r := range unnamed {
		r.variable.name = variableName(queries[2*i], queries[2*i+1])
	}
}

// variableName prefers the variable that the pool is in to one that points to it.
func variableName(choices ...symtab.Query) string {
	for _, q := range choices {
		if q.Name == "" || strings.Contains(q.Name, "..") { // the compiler's own
			continue
		}
		if q.Offset > 0 {
			return q.Name + "+" + strconv.FormatUint(q.Offset, 10)
		}
		return q.Name
	}
	return ""
}

// label returns the name of the row's pool.
func (r *row) label() string {
	switch {
	case r.name != "":
		return r.name
	case r.variable.name != "":
		return r.variable.name
	}
	base := r.site.file[strings.LastIndexByte(r.site.file, '/')+1:]
	r.variable.name = r.site.function + " (" + base + ":" + strconv.Itoa(r.site.line) + ")"
	return r.variable.name
}

// ownModules yields the modules that were built from the user's own source.
func ownModules(yield func(string) bool) {
	for line := range strings.Lines(modinfo()) {
		role, line, _ := strings.Cut(line, "\t")
		path, version, _ := strings.Cut(line, "\t")
		inWorkspace := strings.HasPrefix(version, "(devel)")
		if (role == "mod" || role == "dep" && inWorkspace) && !yield(path) {
			return
		}
	}
}
