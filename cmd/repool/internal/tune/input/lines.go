package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/repool-go/repool/lab/unit"
)

// maxLine is the most bytes in a line, or in a row whose quotes span several.
const maxLine = 1 << 20

type line struct {
	number int64
	text   string
}

// lines yields the lines of r, which may end in CR, LF or both.
func lines(r io.Reader) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		s, number := bufio.NewScanner(r), int64(1)
		s.Buffer(make([]byte, 64<<10), maxLine+2)
		s.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
				return i + 1, data[:i], nil
			}
			return bufio.ScanLines(data, atEOF)
		})
		for ; s.Scan(); number++ {
			// A file that was joined from several has byte order marks within it.
			if !yield(line{number, strings.TrimPrefix(s.Text(), "\ufeff")}, nil) {
				return
			}
		}
		if err := s.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(line{}, tooLong(number))
		} else if err != nil {
			yield(line{}, err)
		}
	}
}

func tooLong(line int64) error {
	return fmt.Errorf("line %d is longer than the limit of %s", line, unit.Size(maxLine))
}
