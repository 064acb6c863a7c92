//go:build unix

package launch

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestStatus(t *testing.T) {
	for script, want := range map[string]int{"true": 0, "exit 7": 7, "kill -KILL $$": 137} {
		if got, err := Run(exec.Command("sh", "-c", script)); err != nil || got != (Outcome{Status: want}) {
			t.Errorf("%s: %+v, %v", script, got, err)
		}
	}
	if _, err := Run(exec.Command("./missing")); err == nil {
		t.Error("a missing program ran")
	}
}

func TestSignalReachesTheProgramBehindGo(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	// Like go run, the outer shell passes nothing on.
	const program = `trap "echo stopped; exit 3" TERM; echo ready; for i in $(seq 300); do sleep 0.1; done`
	cmd := exec.Command("sh", "-c", `trap : TERM; sh -c "$0"; exit $?`, program)
	cmd.Stdout = w

	rest := make(chan []byte)
	go func() {
		lines := bufio.NewReader(r)
		if _, err := lines.ReadString('\n'); err == nil {
			_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		}
		out, _ := io.ReadAll(lines)
		rest <- out
	}()
	got, err := Run(cmd)
	_ = w.Close()
	if out := string(<-rest); err != nil || got != (Outcome{Status: 3, Interrupted: true}) || out != "stopped\n" {
		t.Errorf("%+v, %v, %q", got, err, out)
	}
}
