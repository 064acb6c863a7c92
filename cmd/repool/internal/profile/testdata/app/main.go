// App uses pools in ways whose outcome is known. Its argument picks one.
package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"example.com/app/shared"
)

var stamp = "unstamped"

var scenes = map[string]func(){
	"counts":    counts,
	"verdicts":  verdicts,
	"faults":    faults,
	"innocent":  innocent,
	"guest":     guest,
	"keepsKey":  keepsKey,
	"savings":   savings,
	"leftovers": leftovers,
	"race":      race,
	"echo": func() {
		_, _ = io.Copy(os.Stdout, os.Stdin)
		fmt.Println(os.Args[2:], stamp, shared.Origin)
	},
	"churn": func() {
		var rounds int
		if _, err := fmt.Scan(&rounds); err != nil {
			panic(err)
		}
		cycle(&paying, rounds)
	},
	"fail": func() {
		cycle(&paying, 3)
		os.Exit(7)
	},
	"serve": func() {
		cycle(&paying, 100)
		time.Sleep(time.Hour)
	},
	"deadlock": func() {
		cycle(&paying, 1)
		select {}
	},
}

func main() {
	debug.SetGCPercent(-1)
	runtime.GOMAXPROCS(1)
	scenes[os.Args[1]]()
}
