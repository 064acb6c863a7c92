//go:build unix

package gobuild

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
)

func TestSignalsReachTheProgram(t *testing.T) {
	gocmdtest.NeedSlow(t)
	setUp(t)
	write(t, "waits/main.go", `package main
import ("io"; "os"; "os/signal"; "syscall"; "example.com/dep")
func main() {
	dep.Pack(io.Discard, nil)
	got := make(chan os.Signal, 1)
	signal.Notify(got, syscall.SIGUSR1, syscall.SIGINT)
	os.Stdout.WriteString("ready\n")
	for range 2 { os.Stdout.WriteString((<-got).String() + "\n") }
	os.Exit(3)
}`)
	fromProgram, out := io.Pipe()
	var said strings.Builder
	cmd := Command()
	cmd.SetArgs([]string{"run", "./waits"})
	cmd.SetIn(strings.NewReader(""))
	cmd.SetOut(out)
	cmd.SetErr(&said)
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	ended := make(chan error, 1)
	go func() {
		ended <- errors.Join(cmd.ExecuteContext(t.Context()), out.Close())
	}()

	lines := bufio.NewScanner(fromProgram)
	if !lines.Scan() {
		t.Fatal(<-ended, said.String())
	}
	for _, s := range []syscall.Signal{syscall.SIGUSR1, syscall.SIGINT} {
		must(t, syscall.Kill(os.Getpid(), s))
		if !lines.Scan() || lines.Text() != s.String() {
			t.Fatalf("after %v, the program says %q", s, lines.Text())
		}
	}
	if err := <-ended; !errors.Is(err, launch.ExitError{Status: 1}) || said.String() != "repool: "+oneSite+"\nexit status 3\n" {
		t.Errorf("%v: %s", err, &said)
	}
}
