package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/repool-go/repool/pooltest"
)

// A service is the program, running on loopback until stop or the test's end.
type service struct {
	public, admin string // host and port
	stop          func()
}

const anyPort = "127.0.0.1:0"

func startService(t *testing.T) service {
	public, err := net.Listen("tcp", anyPort)
	if err != nil {
		t.Fatal(err)
	}
	admin, err := net.Listen("tcp", anyPort)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- run(ctx, public, admin) }()
	stop := sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections() // Shutdown waits for one that was never used
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return service{public.Addr().String(), admin.Addr().String(), stop}
}

// startProcess runs the program in a process of its own, until the test's end.
func startProcess(t *testing.T, args ...string) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), runMain+"=1")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it was killed
}

const runMain = "COMPRESS_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(runMain) != "" {
		main()
		return
	}
	m.Run()
}

func bodyOf(reply *http.Response, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", reply.StatusCode)
	}
	return io.ReadAll(reply.Body)
}

// roundTrip has the service compress text, and checks the reply.
func (s service) roundTrip(text string) error {
	reply, err := bodyOf(http.Post("http://"+s.public, "text/plain", strings.NewReader(text))) //nolint:bodyclose // bodyOf does
	if err != nil {
		return err
	}
	zr, err := gzip.NewReader(bytes.NewReader(reply))
	if err != nil {
		return err
	}
	if back, err := io.ReadAll(zr); err != nil || string(back) != text {
		return fmt.Errorf("%.20q came back as %.20q: %w", text, back, err)
	}
	return nil
}

func TestEachClientGetsItsOwnText(t *testing.T) {
	pooltest.Check(t)
	s := startService(t)
	var clients sync.WaitGroup
	for client := range 8 {
		clients.Go(func() {
			for i := range 10 {
				if err := s.roundTrip(strings.Repeat(fmt.Sprint(client, i), 3000*i)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	clients.Wait()
}

func TestLargeBodyIsRefusedAndLeaksNothing(t *testing.T) {
	pooltest.Check(t)
	err := startService(t).roundTrip(strings.Repeat("x", maxBody+1))
	if err == nil || err.Error() != "status 413" {
		t.Errorf("got %v, want status 413", err)
	}
}

func TestDeployFilesAskForMetricsThatExist(t *testing.T) {
	s := startService(t)
	if err := s.roundTrip("uses every pool"); err != nil {
		t.Fatal(err)
	}
	served, err := bodyOf(http.Get("http://" + s.admin + "/metrics")) //nolint:bodyclose // bodyOf does
	if err != nil {
		t.Fatal(err)
	}
	metric := regexp.MustCompile(`(?:^|[^:\w])((?:repool|go)_\w+)`) // a colon begins a recorded name
	for _, file := range []string{"../../deploy/prometheus-rules.yml", "../../deploy/grafana-dashboard.json"} {
		text, err := os.ReadFile(file)
		asked := metric.FindAllSubmatch(text, -1)
		if len(asked) == 0 {
			t.Errorf("%s names no metric (%v)", file, err)
		}
		for _, match := range asked {
			if !regexp.MustCompile(`(?m)^` + string(match[1]) + `[{ ]`).Match(served) {
				t.Errorf("%s asks for %s, which is not served", file, match[1])
			}
		}
	}
}
