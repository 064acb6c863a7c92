package advise

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/rule"
	"github.com/repool-go/repool/lab/unit"
)

// builders make something that could be made once, from their first argument.
var builders = regexp.MustCompile(`^(regexp\.(Must)?(Compile|Match)\w*|time\.LoadLocation|strings\.NewReplacer|\(\*(text|html)/template\.Template\)\.Parse\w*|(text|html)/template\.Parse\w*)$`)

// hoist reports whether the call builds the same thing again and again, and says so.
func (a *advisor) hoist(s *Site, t *tally, call *ast.CallExpr) bool {
	callee := t.File.Callee(call)
	if !builders.MatchString(callee) || s.Calls < fewCalls || len(call.Args) == 0 {
		return false
	}
	how := "Its argument is constant, so build it once, in a variable of the package."
	if t.File.Pkg.TypesInfo.Types[call.Args[0]].Value == nil {
		how = "Build it once for each argument, and keep the results in a map."
	}
	s.say(NotAPool, "build it once", fmt.Sprintf("%s does all its work again in each call.", shortName(callee)), how)
	s.saves(1)
	return true
}

// A remedy is what to do about the calls of some functions of the standard library.
type remedy struct {
	callees      *regexp.Regexp
	answer       Answer
	cure, advice string
	saves        float64 // 0 if it depends on too much to tell
}

var remedies = []remedy{
	{regexp.MustCompile(`^\(\*strings\.Builder\)\.Write`), NotAPool, "call Grow first",
		"The Builder allocates again each time it grows. Call Grow with the length that you expect.", 0.5},
	{regexp.MustCompile(`^\(\*(strings\.Builder\)\.Grow|bytes\.Buffer\)\.String)$`), LeaveIt, "it is the string itself",
		"This is the memory of a string, which cannot be reused. Only writing straight to the destination would save it.", 0},
	{regexp.MustCompile(`^(strings|bytes)\.(Split|SplitAfter|Fields|FieldsFunc)$`), NotAPool, "range over a sequence",
		"The list of parts is allocated. The function of the same name with Seq at its end yields them with no list.", 1},
	{regexp.MustCompile(`^fmt\.Sprint`), NotAPool, "write to the destination",
		"A string cannot be reused. Use fmt.Fprintf or fmt.Appendf, so that none is made.", 0},
	{regexp.MustCompile(`^encoding/(json|xml)\.Marshal`), ByHand, "an Encoder",
		"Marshal returns a new slice each time. Give an Encoder the destination instead, or a poolio.Buffer.", 0.5},
	{regexp.MustCompile(`^os\.ReadFile$`), ByHand, "poolio.Buffer",
		"ReadFile returns a new slice each time. Stream the file with poolio.Copy, or read it into a poolio.Buffer and call Reset when you are done.", 1},
	{regexp.MustCompile(`^(bytes|slices)\.(Clone|Concat|Join|Repeat|Grow)$`), ByHand, "repool.Slices",
		"The result is a new slice. Take one from a repool.Slices and fill it, and Put it back where its last user is done.", 1},
	{regexp.MustCompile(`^(encoding/hex\.|\(\*encoding/base(32|64)\.Encoding\)\.)(DecodeString|EncodeToString)$`), ByHand, "repool.Slices",
		"The result is new each time. If it is not kept, use AppendEncode or AppendDecode on a slice from a repool.Slices[byte].", 0},
	{regexp.MustCompile(`^\(\*bufio\.Scanner\)\.Scan$`), ByHand, "repool.Slices",
		"Each Scanner allocates a buffer. Give it one from a repool.Slices[byte] with its Buffer method, and Put that back when no token is in use.", 1},
	{regexp.MustCompile(`^encoding/(csv\.NewReader|gob\.NewDecoder|xml\.NewDecoder)$`), ByHand, "repool.Pool[*bufio.Reader]",
		"It makes a bufio.Reader, unless it is given one. Keep those in a repool.Pool, and call Reset on one after Get.", 0.9},
	{regexp.MustCompile(`^encoding/(csv\.NewWriter|xml\.NewEncoder)$`), ByHand, "repool.Pool[*bufio.Writer]",
		"It makes a bufio.Writer, unless it is given one. Keep those in a repool.Pool, and call Reset on one after Get.", 0.9},
	{regexp.MustCompile(`^image\.New`), ByHand, "repool.Slices",
		"Each image has new pixels. Fill in the struct yourself, with Pix from the Make of a repool.Slices[byte], and Put that back where the image's last user is done.", 1},
	{regexp.MustCompile(`^\(\*bytes\.Buffer\)\.(Write|Grow|ReadFrom)`), ByHand, "poolio.Buffer",
		"A bytes.Buffer from elsewhere grows here. Make it a poolio.Buffer, and call Reset where its last user is done.", 0.5},
}

// cureCall answers for a call into the standard library. The call may be nil.
func (a *advisor) cureCall(s *Site, t *tally, call *ast.CallExpr) {
	for _, r := range remedies {
		if call != nil && r.callees.MatchString(t.File.Callee(call)) {
			s.say(r.answer, r.cure, r.advice)
			s.saves(r.saves)
			return
		}
	}
	if !a.reuseByReset(s, t, call) {
		s.say(InDependency, "no cure is known")
		a.blame(s, subject{Place: t.heaviest().place})
	}
}

// reuseByReset reports whether the call makes, or first uses, a large value that has a
// Reset method, and says how to pool that. The call may be nil.
func (a *advisor) reuseByReset(s *Site, t *tally, call *ast.CallExpr) bool {
	l := t.heaviest()
	if call == nil || l.bytes/max(l.objects, 1) < rule.SmallBytes || s.Calls < fewCalls {
		return false
	}
	info := t.File.Pkg.TypesInfo
	var receiver types.Type
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && info.Selections[method] != nil {
		receiver = info.TypeOf(method.X)
	}
	for n := range t.Nodes() {
		constructor, ok := n.(*ast.CallExpr)
		if !ok || !strings.Contains(t.File.Callee(constructor), ".New") {
			continue
		}
		made := info.TypeOf(constructor)
		if results, ok := made.(*types.Tuple); ok && results.Len() > 0 {
			made = results.At(0).Type()
		}
		reset, _, _ := types.LookupFieldOrMethod(made, false, nil, "Reset")
		if _, ok := reset.(*types.Func); !ok || constructor != call && (receiver == nil || !types.Identical(made, receiver)) {
			continue
		}
		pool := "repool.Pool[" + typeName(t.File, made) + "]"
		s.say(ByHand, pool, fmt.Sprintf("Each %s that %s makes costs about %s.", typeName(t.File, made), shortName(t.File.Callee(constructor)), unit.Size(s.PerCall())),
			fmt.Sprintf("Keep them in a %s. Call Reset on one after Get, and Put it back where its last user is done.", pool))
		s.saves(1)
		return true
	}
	return false
}
