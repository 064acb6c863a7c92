package rule

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Each of these makes the slice NEW share the memory of OLD. N is a number for fresh names.
var aliases = []string{
	"NEW := OLD[:len(OLD)/2+len(OLD)%2]",
	"NEW := append(OLD[:0], OLD...)",
	"NEW := []byte(spy(OLD))",
	"NEW := (*[1]byte)(OLD)[:]",
	"NEW := any(OLD).([]byte)",
	"NEW, _ := any(OLD).([]byte)",
	"NEW := identity(OLD)",
	"_, NEW := pair(OLD)",
	"NEW := holder{data: OLD}.get()",
	"NEW := *identity(&OLD)",
	"hN := &holder{next: &holder{data: OLD}}; NEW := hN.next.data",
	"hN := new(holder); aN := &hN.data; hN.data = OLD; NEW := *aN",
	"var hN [2]holder; hN[n&1].data = OLD; cN := hN; NEW := cN[n&1].data",
	"lN := make([][]byte, 2); lN[1:][0] = OLD; NEW := lN[1]",
	"var iN interface{ get() []byte } = &holder{data: OLD}; NEW := iN.get()",
	"var iN any = holder{data: OLD}; NEW := iN.(interface{ get() []byte }).get()",
	"fN := holder{data: OLD}.get; NEW := fN()",
	"NEW := holder.get(holder{data: OLD})",
	"NEW := func() []byte { return OLD }()",
	"NEW := identity(func() func() []byte { return func() []byte { return OLD } })()()",
	"var NEW []byte; func() { NEW = OLD }()",
	"NEW := func() (r []byte) { defer func() { r = OLD }(); return nil }()",
	"var NEW []byte; if n != 1 { NEW = OLD }",
	"var NEW []byte; for _, bN := range [...][]byte{OLD} { NEW = bN }",
	"var NEW []byte; for NEW = range slices.Values([][]byte{OLD}) {}",
	"NEW := bytes.NewBuffer(OLD).Bytes()",
	"NEW, _, _ := bytes.Cut(OLD, []byte(`none`))",
	"NEW := slices.Clip(OLD)",
	"NEW := binary.BigEndian.AppendUint16(OLD[:0], 7)",
	"NEW := map[int][]byte{0: OLD}[0]",
	"cN := make(chan []byte, 1); cN <- OLD; NEW := <-cN",
}

// Each of these lets OLD outlive the call.
var leaks = []string{
	"return OLD",
	"return holder{data: OLD}",
	"return func() any { return sum(OLD) }",
	"p := &OLD[0]; return func() any { return *p }",
	"kept = OLD; return 0",
	"panic(OLD)",
	"defer variadic(OLD); return 0",
	"r := bytes.NewReader(OLD); return func() any { return r.Len() }",
}

// randomCases returns programs that pass a slice through some aliases. Those that
// then let it out must be refused. The others may be patched, and must behave as before.
func randomCases() string {
	random := rand.New(rand.NewPCG(1, 2))
	var src strings.Builder
	src.WriteString("package main\n\nimport (\n\"bytes\"\n\"encoding/binary\"\n\"slices\"\n)\n")
	for i := range 300 {
		verb, end := "either", "fill(OLD); return sum(OLD) + cap(OLD) + sum(s0)"
		if i%3 != 0 {
			verb, end = "refuse", leaks[random.IntN(len(leaks))]
		}
		fmt.Fprintf(&src, "\nfunc caseRandom%d(n int) any {\ns0 := make([]byte, n) // %s\nfill(s0)\n", i, verb)
		steps := 1 + random.IntN(4)
		for step := range steps {
			names := strings.NewReplacer("NEW", fmt.Sprint("s", step+1), "OLD", fmt.Sprint("s", step), "New", "New", "N", fmt.Sprint(step))
			src.WriteString(names.Replace(aliases[random.IntN(len(aliases))]) + "\n")
		}
		src.WriteString(strings.ReplaceAll(end, "OLD", fmt.Sprint("s", steps)) + "\n}\n")
	}
	return src.String()
}
