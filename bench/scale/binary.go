package main

import (
	"os"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/unit"
)

func binaries(t *scoreboard.Table) {
	dir, err := os.MkdirTemp("", "binaries")
	scoreboard.Must(err)
	defer func() { scoreboard.Must(os.RemoveAll(dir)) }()
	size := func(name string) float64 {
		program, err := scoreboard.Build(dir, "scale/testdata/"+name, 0)
		scoreboard.Must(err)
		info, err := os.Stat(string(program))
		scoreboard.Must(err)
		return float64(info.Size())
	}
	t.Row("program", "with sync.Pool", "a repool.Pool in its place adds")
	for _, name := range []string{"hello", "server"} {
		without := size(name)
		t.Row(name, unit.Size(without), unit.Size(size(name+"-repool")-without))
	}
}
