//go:build go1.26

package poolhttp

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"strings"
	"sync"
)

var (
	//go:embed page/page.html
	markup string
	//go:embed page/page.css
	style string

	// The scripts make one module, in this order.

	//go:embed page/format.js
	formatScript string
	//go:embed page/history.js
	historyScript string
	//go:embed page/diagnose.js
	diagnoseScript string
	//go:embed page/draw.js
	drawScript string
	//go:embed page/main.js
	mainScript string
)

// A document is a page, and the Content-Security-Policy that lets it run its own
// style and script, ask its own origin for data, and nothing else.
type document struct{ html, policy string }

// page has its style and script inline, so that it needs no path but its own.
var page = sync.OnceValue(func() document {
	script := formatScript + historyScript + diagnoseScript + drawScript + mainScript
	return document{
		html: strings.NewReplacer("/*style*/", style, "/*script*/", script).Replace(markup),
		policy: strings.Join([]string{
			"default-src 'none'",
			"style-src " + hashSource(style),
			"script-src " + hashSource(script),
			"connect-src 'self'",
			"img-src data:", // the empty icon, which saves a request for /favicon.ico
			"base-uri 'none'",
			"form-action 'none'",
			"frame-ancestors 'none'",
			"require-trusted-types-for 'script'",
		}, "; "),
	}
})

func hashSource(inline string) string {
	// A browser hashes after it has parsed, and a checkout on Windows may have CRLF.
	sum := sha256.Sum256([]byte(strings.ReplaceAll(inline, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
