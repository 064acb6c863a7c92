package loadtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/repool-go/repool/lab/measure"
)

// A Process says how to start a service.
type Process[S any] struct {
	Setup S        // for the function given to ServeIfChild; it travels as JSON
	Env   []string // on top of this process's
	Path  string   // of another build of this program; empty: this one
}

// A child is the parent's end of a service.
type child struct {
	addr    string
	cmd     *exec.Cmd
	stdin   io.Closer
	queries *json.Encoder
	answers *json.Decoder
	stderr  bytes.Buffer
}

// with starts the service, calls use, and stops the service.
func (p Process[S]) with(ctx context.Context, impl measure.Impl, use func(*child) error) error {
	c, err := spawn(ctx, p.Path, p.Env)
	if err != nil {
		return err
	}
	if err = ask(c, order[S]{impl, p.Setup}, &c.addr); err == nil {
		err = use(c)
	}
	stopped := c.stop()
	if stopped != nil && errors.Is(err, io.EOF) {
		return stopped // which says why there was no answer
	}
	return errors.Join(err, stopped)
}

func spawn(ctx context.Context, path string, env []string) (c *child, err error) {
	if path == "" {
		if path, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	c = &child{cmd: exec.CommandContext(ctx, path)}
	c.cmd.Env = slices.Concat(os.Environ(), env, []string{childVariable + "=1"})
	c.cmd.Stderr = &c.stderr
	stdin, err := c.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.stdin, c.queries, c.answers = stdin, json.NewEncoder(stdin), json.NewDecoder(stdout)
	return c, c.cmd.Start()
}

func ask[Q, A any](c *child, question Q, answer *A) error {
	if err := c.queries.Encode(question); err != nil {
		return err
	}
	return c.answers.Decode(answer)
}

// stop fails if the service did, as it does after the race detector's report.
func (c *child) stop() error {
	_ = c.stdin.Close() // Wait tells how it went
	if err := c.cmd.Wait(); err != nil {
		return fmt.Errorf("the service failed (%w): %.4000s", err, bytes.TrimSpace(c.stderr.Bytes()))
	}
	return nil
}
