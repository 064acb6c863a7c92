package main

import "github.com/repool-go/repool/bench/internal/realmod"

// A trial is one run of repool suggest --fix on a module.
type trial struct {
	realmod.Module
	work    string   // for the table
	added   string   // a benchmark of ours in testdata, or empty
	command []string // nil for nats-server, whose load is in nats.go
}

func module(path, version string, testFlags ...string) realmod.Module {
	return realmod.Module{Path: "github.com/" + path, Version: version, TestFlags: testFlags}
}

func ours(m realmod.Module, work, file, benchmark string) trial {
	return trial{m, work, file, []string{"go", "test", "-run", "NONE", "-bench", benchmark, "."}}
}

func itsBenchmarks(m realmod.Module) trial {
	return trial{m, "its benchmarks", "", append([]string{"go", "test", "-run", "NONE", "-bench", ".", "-benchtime", "200ms", "./..."}, m.TestFlags...)}
}

func itsTests(m realmod.Module) trial {
	return trial{m, "its tests", "", []string{"go", "test", "./..."}}
}

// known are the modules that repool suggest was designed for. The test that is
// skipped follows a redirect to a public site.
var known = []trial{
	ours(module("gorilla/handlers", "v1.5.2", "-skip", "^TestHeaderWrites$"), "gzip a 4 KB reply", "handlers_test.go", "OrdinaryUse"),
	ours(module("go-jose/go-jose/v4", "v4.1.9"), "seal and open a token with DEFLATE", "jose_test.go", "OrdinaryUse"),
	ours(module("disintegration/imaging", "v1.6.2"), "save a PNG", "imaging_test.go", "OrdinaryUse"),
	ours(module("disintegration/imaging", "v1.6.2"), "make a thumbnail and save it", "imaging_test.go", "ThumbnailToPNG"),
	ours(module("golang-jwt/jwt/v5", "v5.3.1"), "sign and verify a token", "jwt_test.go", "OrdinaryUse"),
	{Module: module("nats-io/nats-server/v2", "v2.15.3"), work: "messages of 128 B to 512 KiB"},
}

// unread were picked by their names, before anyone looked inside. Each is run on
// its own benchmarks, or on its tests if it has none. The tests of go-qrcode fail
// go test's vet check as they are.
var unread = []trial{
	itsTests(module("beevik/etree", "v1.8.1")),
	itsTests(module("boombuler/barcode", "v1.1.1")),
	itsBenchmarks(module("BurntSushi/toml", "v1.6.0")),
	itsBenchmarks(module("emersion/go-message", "v0.18.2")),
	itsTests(module("gorilla/securecookie", "v1.1.2")),
	itsBenchmarks(module("linkedin/goavro/v2", "v2.15.0")),
	itsTests(module("microcosm-cc/bluemonday", "v1.0.27")),
	itsBenchmarks(module("signintech/gopdf", "v0.38.6")),
	itsBenchmarks(module("skip2/go-qrcode", "v0.0.0-20200617195104-da1b6568686e", "-vet=off")),
	itsBenchmarks(module("ulikunitz/xz", "v0.5.17")),
}
