package main

import "github.com/repool-go/repool/bench/internal/realmod"

// A trial is one run of repool suggest --fix on a module.
type trial struct {
	realmod.Module
	work      string // for the table
	file      string // our benchmarks, in testdata; empty for nats-server, whose load is in nats.go
	benchmark string
}

func module(path, version string, testFlags ...string) realmod.Module {
	return realmod.Module{Path: "github.com/" + path, Version: version, TestFlags: testFlags}
}

func ordinary(name, work string, m realmod.Module) trial {
	return trial{m, work, name + "_test.go", "OrdinaryUse"}
}

// known are the modules that repool suggest was designed for.
var known = []trial{
	ordinary("handlers", "gzip a 4 KB reply", module("gorilla/handlers", "v1.5.2", "-skip", "^TestHeaderWrites$")), // follows a redirect to a public site
	ordinary("jose", "seal and open a token with DEFLATE", module("go-jose/go-jose/v4", "v4.1.9")),
	ordinary("imaging", "save a PNG", module("disintegration/imaging", "v1.6.2")),
	{module("disintegration/imaging", "v1.6.2"), "make a thumbnail and save it", "imaging_test.go", "ThumbnailToPNG"},
	ordinary("jwt", "sign and verify a token", module("golang-jwt/jwt/v5", "v5.3.1")),
	{Module: module("nats-io/nats-server/v2", "v2.15.3"), work: "messages of 128 B to 512 KiB"},
}

// keptAside were not profiled while the rules were written.
var keptAside = []trial{
	ordinary("expr", "compile a rule, and run it", module("expr-lang/expr", "v1.18.2")),
	ordinary("fpdf", "write an invoice", module("go-pdf/fpdf", "v0.9.0", "-skip", "^Example(Fpdf_RegisterImageReader|Register)$")), // these fetch images
	ordinary("gocsv", "write and read 200 rows", module("gocarina/gocsv", "v0.0.0-20240520201108-78e41c74b4b1")),
	ordinary("avro", "write and read 500 records", module("hamba/avro/v2", "v2.31.0")),
	ordinary("enmime", "build and parse a mail", module("jhillyerd/enmime/v2", "v2.5.0")),
	ordinary("tablewriter", "draw 40 rows", module("olekukonko/tablewriter", "v1.1.5")),
	ordinary("buntdb", "set and read 20 documents", module("tidwall/buntdb", "v1.4.0")),
	ordinary("chart", "draw a line chart as a PNG", module("wcharczuk/go-chart/v2", "v2.1.2")),
	ordinary("goldmark", "render a README", module("yuin/goldmark", "v1.8.8")),
	ordinary("yaml", "read and write a manifest", realmod.Module{Path: "gopkg.in/yaml.v3", Version: "v3.0.1", TestFlags: []string{"-vet=off"}}),
}

// studied were profiled and read while the rules were written.
var studied = []trial{
	ordinary("chroma", "highlight a Go file", module("alecthomas/chroma/v2", "v2.27.0")),
	ordinary("pongo2", "render a page", module("flosch/pongo2/v6", "v6.0.0")),
	ordinary("resty", "post JSON, and read the reply", module("go-resty/resty/v2", "v2.17.2", "-skip", restyDials)),
	ordinary("websocket", "connect, and echo 20 messages", module("gorilla/websocket", "v1.5.3")),
	ordinary("hcl", "decode 30 blocks", module("hashicorp/hcl", "v1.0.0", "-vet=off")),
	ordinary("gofeed", "parse an RSS feed", module("mmcdole/gofeed", "v1.4.2")),
	ordinary("goleveldb", "write and read 20 values", module("syndtr/goleveldb", "v1.0.0", "-vet=off")),
	ordinary("gqlparser", "parse and validate a query", module("vektah/gqlparser/v2", "v2.5.67")),
	ordinary("excelize", "write and read 100 rows", module("xuri/excelize/v2", "v2.11.1")),
	ordinary("ini", "read, change and write a file", realmod.Module{Path: "gopkg.in/ini.v1", Version: "v1.68.0"}),
}

// restyDials matches the tests of resty that dial something other than their own loopback server.
const restyDials = "^Example|^Test(ClientTimeoutInternalError|ContentLengthWhenBodyIsNil|HostCheckRedirectPolicy|HostURLFor|IncorrectURL|SRV|TraceInfo|UnixSocket)"
