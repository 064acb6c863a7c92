package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/unit"
)

// burstVariable has this program make one burst, and print its RSS as time passes.
const burstVariable = "REPOOL_BURST"

var (
	burstModes = []string{"sync.Pool", "repool.Slices", "repool.Slices, with ReleaseToOS", "repool.Pool without Size, with ReleaseToOS"}
	readingsAt = []time.Duration{0, 5 * time.Second, 10 * time.Second, 15 * time.Second}
)

func resident(t *scoreboard.Table) {
	rows := make([][]byte, len(burstModes))
	var wg sync.WaitGroup
	for i, mode := range burstModes {
		wg.Go(func() {
			child := exec.Command(os.Args[0])
			child.Env = append(os.Environ(), burstVariable+"="+mode)
			var err error
			rows[i], err = child.Output()
			scoreboard.Must(err)
		})
	}
	wg.Wait()
	header := []string{"pool"}
	for _, at := range readingsAt {
		header = append(header, fmt.Sprintf("after %.0f s", at.Seconds()))
	}
	t.Row(header...)
	for i, mode := range burstModes {
		row(t, mode, strings.Split(strings.TrimSpace(string(rows[i])), "\n"))
	}
}

func burst(mode string) {
	const values, size = 512, 1 << 20
	var put func([]byte)
	switch {
	case mode == "sync.Pool":
		pool := new(sync.Pool)
		put = func(b []byte) { pool.Put(&b) }
	case strings.Contains(mode, "Slices"):
		put = new(repool.Slices[byte]).Put
	default:
		put = new(repool.Pool[[]byte]).Put
	}
	repool.ReleaseToOS(strings.Contains(mode, "ReleaseToOS"))
	held := make([][]byte, values)
	for i := range held {
		held[i] = make([]byte, size)
		for at := 0; at < size; at += os.Getpagesize() {
			held[i][at] = 1
		}
	}
	for i, b := range held {
		put(b)
		held[i] = nil
	}
	start := time.Now()
	for _, at := range readingsAt {
		time.Sleep(time.Until(start.Add(at)))
		fmt.Println(rss())
	}
	runtime.KeepAlive(put)
}

func rss() string {
	var size, pages int
	statm, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(statm), &size, &pages); err != nil {
		return "needs Linux"
	}
	return unit.Size(float64(pages * os.Getpagesize()))
}
