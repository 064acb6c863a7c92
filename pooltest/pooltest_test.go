//go:build go1.26

package pooltest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/pooltest"
)

var (
	replies = repool.Buffers{Name: "replies"}
	frames  = repool.Slices[byte]{Name: "frames"}
)

func forgetful() { replies.Get() }

// failing are tests that must fail, with these words in their output.
var failing = map[string]struct {
	test func(*testing.T)
	want []string
}{
	"leak": {func(*testing.T) {
		replies.Put(replies.Get())
		forgetful()
	}, []string{`never-put: pool "replies": 1 taken`, "pooltest_test.forgetful"}},

	"leak beside a slice that grew": {func(*testing.T) {
		frames.Get(10)
		frames.Put(append(frames.Get(10), make([]byte, 100)...))
	}, []string{`pool "frames": 1 taken and not put back, from among these 2`}},

	"leak from a name that only resembles an exempt one": {func(*testing.T) {
		(&repool.Slices[byte]{Name: "grpc-replies"}).Get(10)
	}, []string{`never-put: pool "grpc-replies"`}},

	"second Put into an exempt pool": {func(*testing.T) {
		exempt := &repool.Slices[byte]{Name: "grpc"}
		b := exempt.Get(10)
		exempt.Put(b)
		exempt.Put(b)
	}, []string{`double-put: pool "grpc"`}},

	"write with no later Get": {func(*testing.T) {
		b := frames.Get(10)
		frames.Put(b)
		b[0] = 1
	}, []string{`use-after-put: pool "frames"`}},

	"parallel": {(*testing.T).Parallel, []string{"t.Parallel"}},
}

func TestCheckFails(t *testing.T) {
	const variable = "REPOOL_TEST_FAILING"
	if name := os.Getenv(variable); name != "" {
		pooltest.Check(t)
		failing[name].test(t)
		return
	}
	if testing.Short() {
		t.Skip("runs the test binary")
	}
	for name, c := range failing {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			child := exec.Command(os.Args[0], "-test.run=^TestCheckFails$")
			child.Env = append(os.Environ(), variable+"="+name)
			out, err := child.CombinedOutput()
			for _, want := range c.want {
				if err == nil || !strings.Contains(string(out), want) {
					t.Errorf("want a failure with %q, got %v:\n%s", want, err, out)
				}
			}
		})
	}
}

func TestCheckPasses(t *testing.T) {
	earlier := replies.Get()
	replies.Get() // not this test's to return
	pooltest.Check(t)

	replies.Put(earlier)
	frames.Put(append(frames.Get(10), make([]byte, 100)...))
	late := replies.Get()
	time.AfterFunc(5*time.Millisecond, func() { replies.Put(late) })

	for _, exempt := range []string{"poolio/blocks", "grpc", "grpc/client"} {
		(&repool.Slices[byte]{Name: exempt}).Get(10)
	}

	outer := frames.Get(10)
	defer frames.Put(outer)
	t.Run("nested", func(t *testing.T) { pooltest.Check(t) })
}

func ExampleCheck() {
	// In a _test.go file:
	_ = func(t *testing.T) {
		pooltest.Check(t)

		buf := replies.Get()
		defer replies.Put(buf) // without this line, the test fails
		buf.WriteString("hello")
	}
}
