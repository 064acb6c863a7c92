//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/repool-go/repool/bench/internal/realmod"
)

// A program is a main package, and its usual work.
type program struct {
	realmod.Module // empty for our own service
	name, work     string
	pkg            string
	args           []string // HOST and PORT stand for a server's

	input func(w io.Writer) // writes the file named input, for a tool
	load  func(c *client)   // for a server
}

// All but the first were picked by their names, before anyone looked inside. The tests that are
// left out start shells, or servers that may listen beyond loopback.
var programs = []program{
	{name: "service", work: "5,000 gzipped JSON replies", pkg: ".", args: []string{"-listen", "HOST:PORT"}, load: func(c *client) {
		c.header.Set("Authorization", "Bearer "+c.do(http.MethodGet, "/token", ""))
		for i := range 5000 {
			c.do(http.MethodGet, fmt.Sprint("/orders/", i%1000), "")
		}
	}},
	{Module: module("github.com/mccutchen/go-httpbin/v2", "v2.26.0", "./httpbin"), name: "go-httpbin", work: "8,000 requests to eight endpoints",
		pkg: "./cmd/go-httpbin", args: []string{"-host", "HOST", "-port", "PORT"}, load: func(c *client) {
			for range 1000 {
				for _, path := range strings.Fields("/get?a=1 /headers /json /bytes/4096 /gzip /status/200 /uuid") {
					c.do(http.MethodGet, path, "")
				}
				c.do(http.MethodPost, "/post", strings.Repeat("some text ", 200))
			}
		}},
	{Module: module("github.com/prometheus/pushgateway", "v1.11.5"), name: "pushgateway", work: "3,000 pushes and 300 scrapes",
		pkg: ".", args: []string{"--web.listen-address=HOST:PORT"}, load: func(c *client) {
			for i := range 3000 {
				var text strings.Builder
				for j := range 10 {
					fmt.Fprintf(&text, "batch_items{stage=\"s%d\"} %d\n", j, i*j)
				}
				if c.do(http.MethodPut, fmt.Sprint("/metrics/job/job", i%10), text.String()); i%10 == 0 {
					c.do(http.MethodGet, "/metrics", "")
				}
			}
		}},
	{Module: module("github.com/itchyny/gojq", "v0.12.21"), name: "gojq", work: "filter 100,000 lines of JSON",
		pkg: "./cmd/gojq", args: []string{"-c", `select(.status >= 400) | {path, user: .user.name, slow: (.ms > 500)}`, "input"},
		input: lines(100_000, `{"path": "/orders/%[1]d", "status": %[2]d, "ms": %[2]d.5, "user": {"name": "user%[2]d", "roles": ["a", "b"]}}`)},
	{Module: module("mvdan.cc/sh/v3", "v3.15.0", "./cmd/shfmt", "./syntax/...", "./fileutil", "-skip", "Confirm|Fuzz|External"), name: "shfmt", work: "format 30,000 functions",
		pkg: "./cmd/shfmt", args: []string{"input"},
		input: lines(30_000, "step%[1]d() {\nif [ -f \"$1/%[2]d\" ];then\n  for f in \"$@\";do echo \"${f%%.*}\" | tr a b >>log;done\nfi\n}")},
	{Module: module("github.com/tdewolff/minify/v2", "v2.25.0"), name: "minify", work: "minify 20,000 sections of HTML, CSS and JavaScript",
		pkg: "./cmd/minify", args: []string{"--type", "html", "input"},
		input: lines(20_000, `<div class="row" style="margin: 0px; color: #ff0000">  <a href="/item/%[1]d" onclick="return  pick( %[2]d );">Item  %[1]d</a>
<script> function f%[1]d(value) { var twice = value * 2; return twice + %[2]d; } </script></div>`)},
}

func module(path, version string, testFlags ...string) realmod.Module {
	return realmod.Module{Path: path, Version: version, TestFlags: testFlags}
}

// lines writes a format n times, with its number and with another from 200 to 599.
func lines(n int, format string) func(io.Writer) {
	return func(w io.Writer) {
		for i := range n {
			fmt.Fprintf(w, format+"\n", i, 200+i*7919%400)
		}
	}
}
