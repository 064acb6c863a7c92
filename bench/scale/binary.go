package main

import (
	"os"

	"github.com/repool-go/repool/bench/internal/board"
)

func binaries(t *board.Table) {
	dir, err := os.MkdirTemp("", "binaries")
	board.Must(err)
	defer func() { board.Must(os.RemoveAll(dir)) }()
	size := func(name string) float64 {
		program, err := board.Build(dir, "scale/testdata/"+name, 0)
		board.Must(err)
		info, err := os.Stat(string(program))
		board.Must(err)
		return float64(info.Size())
	}
	t.Row("program", "with sync.Pool", "a repool.Pool in its place adds")
	for _, name := range []string{"hello", "server"} {
		without := size(name)
		t.Row(name, board.Bytes(without), board.Bytes(size(name+"-repool")-without))
	}
}
