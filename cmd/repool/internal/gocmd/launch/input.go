package launch

import (
	"bytes"
	"errors"
	"io"
	"os"

	"golang.org/x/term"
)

// An Input is the standard input of a command that runs several times.
type Input struct {
	First io.Reader // for the first run
	kept  string    // a file of what that run was given, or empty
}

// KeepInput copies stdin to a file as the first run reads it. A terminal is not copied.
func KeepInput(stdin io.Reader, file string) (Input, error) {
	if f, ok := stdin.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return Input{First: stdin}, nil
	}
	kept, err := os.Create(file)
	if err != nil {
		return Input{}, err
	}
	// With a pipe of our own, the run does not wait for input that never ends.
	r, w, err := os.Pipe()
	if err != nil {
		return Input{}, errors.Join(err, kept.Close())
	}
	go func() {
		_, _ = io.Copy(io.MultiWriter(kept, w), stdin)
		_, _ = kept.Close(), w.Close()
	}()
	return Input{r, file}, nil
}

// Again returns the input for a later run.
func (in Input) Again() (io.ReadCloser, error) {
	if in.kept == "" {
		return io.NopCloser(new(bytes.Reader)), nil
	}
	return os.Open(in.kept)
}
