package advise

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"go/format"
	"strings"
	"text/template"

	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
)

//go:embed code.tmpl
var codeTemplates string

var code = template.Must(template.New("").Funcs(template.FuncMap{"size": sizeLiteral, "fields": fields}).Parse(codeTemplates))

// Code returns a Go file that sets up the pool that was chosen.
func (a *Advice) Code() string {
	name := string(a.Choice.Kind)
	if a.Choice.Opaque {
		name += " of values"
	}
	var file strings.Builder
	err := code.ExecuteTemplate(&file, name, a)
	formatted, formatErr := format.Source([]byte(file.String()))
	if err := errors.Join(err, formatErr); err != nil {
		panic(err) // the templates are fixed, and a test runs each
	}
	return string(formatted)
}

// Values larger than this get a Size, so that the live page shows their bytes.
const largeValue = 4 << 10

// fields returns the settings of a repool pool. The name is the only text of the
// user's that gets into the code, and it does so as a quoted string.
func fields(a *Advice) string {
	var all []string
	if a.Choice.Kind == replay.Blocks {
		// Under this prefix, a forgotten Reset is not reported as a leak.
		all = append(all, fmt.Sprintf("Name: %q", "poolio/"+cmp.Or(a.Name, "buffers")))
	} else if a.Name != "" {
		all = append(all, fmt.Sprintf("Name: %q", a.Name))
	}
	switch c := a.Choice; {
	case c.MaxCap > 0:
		all = append(all, "MaxCap: "+sizeLiteral(c.MaxCap))
	case c.Budget > 0:
		all = append(all, "Budget: repool.NewBudget("+sizeLiteral(c.Budget)+")")
	case c.MaxIdle > 0:
		all = append(all, fmt.Sprint("MaxIdle: ", c.MaxIdle))
	}
	if a.Choice.Kind == replay.Pool {
		all = append(all, "New: fresh", "Reset: reset")
		if size := int64(a.Workload.Mean); size > largeValue {
			all = append(all, fmt.Sprintf("Size: func(T) int { return %s }", sizeLiteral(min(size, largestMaxCap))))
		}
	}
	return strings.Join(all, ", ")
}

func sizeLiteral(n int64) string {
	for _, shift := range []int{30, 20, 10} {
		if n%(1<<shift) == 0 {
			return fmt.Sprint(n>>shift, "<<", shift)
		}
	}
	return fmt.Sprint(n)
}
