package contract

import "go/types"

const (
	gin      = "github.com/gin-gonic/gin"
	echo4    = "github.com/labstack/echo/v4"
	echo5    = "github.com/labstack/echo/v5"
	fiber2   = "github.com/gofiber/fiber/v2"
	fiber3   = "github.com/gofiber/fiber/v3"
	fasthttp = "github.com/valyala/fasthttp"
)

// A Framework calls a handler with a pooled context, and reuses the context when
// the handler returns.
type Framework struct {
	Name         string
	ReturnsError bool     // a handler does
	Fields       []string // of the context, which point into it
	Detach       []string // methods after which the context is not reused
}

// Frameworks is keyed by the type of a handler's one parameter.
var Frameworks = map[string]Framework{
	"*" + gin + ".Context":         {Name: "gin", Fields: []string{"Writer", "Params"}},
	echo4 + ".Context":             {Name: "echo", ReturnsError: true},
	"*" + echo5 + ".Context":       {Name: "echo", ReturnsError: true},
	"*" + fiber2 + ".Ctx":          {Name: "fiber", ReturnsError: true},
	fiber3 + ".Ctx":                {Name: "fiber", ReturnsError: true, Detach: []string{"Abandon", "ScheduleReclaim"}},
	"*" + fasthttp + ".RequestCtx": {Name: "fasthttp", Detach: []string{"TimeoutError", "TimeoutErrorWithCode", "TimeoutErrorWithResponse"}},
}

// Views has, for each type, the methods whose result is memory of the receiver.
// Fiber makes its strings over the bytes of the request, and does not copy them.
var Views = map[string][]string{
	echo4 + ".Context": {"ParamValues", "Response"},
	echo5 + ".Context": {"PathValues", "Response"},

	fiber2 + ".Ctx": {
		"AllParams", "Body", "BodyRaw", "Context", "Cookies", "FormValue", "Get", "GetReqHeaders", "GetRespHeader",
		"Hostname", "OriginalURL", "Params", "Path", "Queries", "Query", "Request", "Response",
	},
	fiber3 + ".Ctx": {
		"Body", "BodyRaw", "Cookies", "FormValue", "Get", "GetReqHeaders", "GetRespHeader", "Host", "Hostname",
		"OriginalURL", "Params", "Path", "Queries", "Query", "Referer", "Req", "Request", "RequestCtx", "Res", "Response", "UserAgent",
	},
	fiber3 + ".Req": {"Body", "BodyRaw", "Cookies", "FormValue", "Get", "Host", "Hostname", "OriginalURL", "Params", "Queries", "Query"},

	fasthttp + ".Args":           {"Peek", "PeekBytes", "PeekMulti", "QueryString"},
	fasthttp + ".Request":        {"Body", "Host", "PostArgs", "RequestURI", "URI"},
	fasthttp + ".RequestCtx":     {"FormValue", "Host", "Method", "Path", "PostArgs", "PostBody", "QueryArgs", "Referer", "RequestURI", "URI", "UserAgent"},
	fasthttp + ".RequestHeader":  {"ContentType", "Cookie", "Host", "Method", "Peek", "PeekBytes", "Referer", "RequestURI", "UserAgent"},
	fasthttp + ".Response":       {"Body"},
	fasthttp + ".ResponseHeader": {"ContentType", "Peek", "PeekBytes"},
	fasthttp + ".URI":            {"FullURI", "Host", "Path", "PathOriginal", "QueryArgs", "QueryString", "RequestURI"},
}

// Replaces has the methods after which a view, named by its method, may be memory
// that does not belong to the receiver.
var Replaces = map[string]string{
	"(*" + fasthttp + ".Request).SetBodyRaw":  "Body",
	"(*" + fasthttp + ".Request).SwapBody":    "Body",
	"(*" + fasthttp + ".Response).SetBodyRaw": "Body",
	"(*" + fasthttp + ".Response).SwapBody":   "Body",
}

// Responds has the methods that keep their first argument, as the body of a response
// that is written after the handler returns. They close a stream that has a Close.
var Responds = []string{
	"(*" + fiber2 + ".Ctx).Send", "(*" + fiber2 + ".Ctx).SendStream",
	"(" + fiber3 + ".Ctx).Send", "(" + fiber3 + ".Ctx).SendStream",
	"(" + fiber3 + ".Res).Send", "(" + fiber3 + ".Res).SendStream",
	"(*" + fiber3 + ".DefaultRes).Send", "(*" + fiber3 + ".DefaultRes).SendStream",
	"(*" + fasthttp + ".RequestCtx).SetBodyStream",
}

// Immutable is the field of fiber's Config that makes it copy strings and bytes.
const Immutable = "Immutable"

// ViewsOf returns the entry of [Views] for the receiver of a method.
func ViewsOf(method *types.Func) []string {
	recv := method.Signature().Recv()
	if recv == nil {
		return nil
	}
	t := recv.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return Views[nameOf(t)]
}

// FrameworkOf returns the framework whose handlers have the given signature.
func FrameworkOf(sig *types.Signature) (f Framework, ok bool) {
	if sig.Params().Len() != 1 {
		return f, false
	}
	f, ok = Frameworks[nameOf(sig.Params().At(0).Type())]
	if f.ReturnsError {
		return f, sig.Results().Len() == 1 && sig.Results().At(0).Type().String() == "error"
	}
	return f, ok && sig.Results().Len() == 0
}

// nameOf spells a named type or a pointer to one, and returns "" for other types.
func nameOf(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + nameOf(t.Elem())
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil {
			return pkg.Path() + "." + t.Obj().Name()
		}
	}
	return ""
}
