// Package input reads the sizes of requests from files as people save them: a
// list, a table, JSON Lines, or a profile. It streams all but the last.
//
// It reads a file as its author meant it, or names the line that leaves doubt.
// Whatever it passes over, it counts.
package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/repool-go/repool/cmd/repool/internal/profile/record"
	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/internal/lab/unit"
)

// maxLine is the most bytes in a line, or in a row whose quotes span several.
const maxLine = 1 << 20

// byteOrderMark is left within a file that was joined from several.
const byteOrderMark = "\ufeff"

// A File is what was read: a Workload, or else Pools.
type File struct {
	Format   string
	Column   string  // that held the sizes, if it has a name
	Unit     float64 // the bytes in a size that has no unit of its own
	Workload *workload.Workload
	Pools    []Pool
	Dashes   int64 // that were read as 0
	Skipped  []Skip
}

// A Skip counts what was passed over for one reason.
type Skip struct {
	Reason    Reason
	Count     int64
	FirstLine int64 // 0 in a profile
}

// A Reason says what a Skip is of.
type Reason string

const (
	EmptyRow  Reason = "empty"
	Title     Reason = "title"
	Comment   Reason = "comment"
	Header    Reason = "repeated header"
	Summary   Reason = "total"
	NoSize    Reason = "no size"
	QuietPool Reason = "too many pools"
)

// Read reads sizes from r. If column is empty, the file must leave no doubt
// where they are.
func Read(r io.Reader, column string) (*File, error) {
	text := bufio.NewReaderSize(&newlines{r: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}, maxLine+1)
	head, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var c collector
	switch object := firstObject(head); {
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errors.New("not text: if it is compressed or a workbook, unpack it or save it as CSV")
	case isJSONArray(bytes.TrimSpace(head)):
		return nil, errors.New("a JSON array, not JSON Lines: convert it with jq -c '.[]'")
	case object == nil:
		err = c.readTable(text, head, column)
	case !isProfile(object):
		err = c.readJSONLines(text, column)
	case column != "":
		return nil, errors.New("a profile has no columns: leave out --column")
	default:
		p, err := record.Decode(text)
		if err != nil {
			return nil, err
		}
		return poolsOf(p)
	}
	if err != nil {
		return nil, err
	}
	if c.Workload = c.sizes.Workload(); c.Workload == nil {
		return nil, errors.New("there are no sizes in it")
	}
	return &c.File, nil
}

// A collector takes the values of a file, whatever its format.
type collector struct {
	File
	sizes workload.Builder
}

func (c *collector) choose(column string, line int64) error {
	c.Column, c.Unit = column, cmp.Or(unitOf(column), 1)
	if suggestsSize(column) && endsIn(column, "k", "m", "g", "bit", "bits", "kbit", "kbits", "mbit", "mbits") {
		return fmt.Errorf("line %d: the unit of %s is ambiguous, or is not bytes. Give the sizes in B, KiB or kB, and end the name in that", line, quote(column))
	}
	return nil
}

// parse returns the size that a value stands for, if it stands for any.
func (c *collector) parse(value string, line int64) (size int64, ok bool, err error) {
	value = strings.TrimSpace(value)
	size, err = parseSize(value, c.Unit, workload.MaxSize)
	switch {
	case err == nil:
		return size, true, nil
	case isDash(value):
		c.Dashes++
		return 0, true, nil
	case isUnknown(value):
		c.skip(NoSize, line, 1)
		return 0, false, nil
	}
	return 0, false, badValue(line, value, err)
}

func (f *File) skip(why Reason, line, n int64) {
	if n <= 0 {
		return
	}
	if i := slices.IndexFunc(f.Skipped, func(s Skip) bool { return s.Reason == why }); i >= 0 {
		f.Skipped[i].Count += n
	} else {
		f.Skipped = append(f.Skipped, Skip{why, n, line})
	}
}

func badValue(line int64, value string, cause error) error {
	if errors.Is(cause, errNegative) {
		cause = fmt.Errorf("%w: write 0 or a dash for no body, and nothing for a size that is unknown", cause)
	}
	if errors.Is(cause, errFraction) && strings.Contains(value, ",") {
		cause = fmt.Errorf("%w. If the comma separates two columns, name them in a header", cause)
	}
	return fmt.Errorf("line %d: %s %w", line, quote(value), cause)
}

func tooLong(line int64) error {
	return fmt.Errorf("line %d is longer than the limit of %s", line, unit.Size(maxLine))
}

// quote makes the user's text fit for a message.
func quote(text string) string {
	const most = 60
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}
