// Bench is the scoreboard: it runs repool beside other pools, and prints the
// manual's page of figures, in Markdown. Each part is a program of its own, so
// that none inherits another's heap or its place in the runtime.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"runtime"

	"github.com/klauspost/cpuid/v2"

	"github.com/repool-go/repool/bench/internal/scoreboard"
)

//go:embed preface.md
var preface string

func main() {
	log.SetFlags(0)
	selected := scoreboard.ParseFlags()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q: choose sections with -run", flag.Arg(0))
	}
	page, err := measure(selected.String())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf(preface, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), cpuid.CPU.BrandName)
	fmt.Printf("%s", page)
}

func measure(selected string) (page []byte, err error) {
	for _, part := range []string{"speed", "memory", "poolio", "adapters", "scale"} {
		log.Printf("measuring %s", part)
		out, err := scoreboard.Run(part, "-run", selected)
		if err != nil && !errors.Is(err, scoreboard.ErrNoSection) {
			return nil, err
		}
		page = append(page, out...)
	}
	if len(page) == 0 {
		return nil, fmt.Errorf("%w %q", scoreboard.ErrNoSection, selected)
	}
	return page, nil
}
