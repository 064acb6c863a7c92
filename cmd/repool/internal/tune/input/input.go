// Package input reads the sizes of requests from a server's log, a list, a table, a
// histogram or a profile. It streams all but the last.
//
// Where a file can be read in two ways, it stops and names the line. It counts
// every line that it skips.
package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/lab/unit"
)

// Columns are the user's choice, by name or by number. Each may be empty.
type Columns struct{ Size, Count string }

// NoCount, as the Count, makes each row one request.
const NoCount = "none"

// A File is what was read: a Workload, or else Pools.
type File struct {
	Format      string
	Column      string   // that held the sizes, if it has a name
	Example     string   // the first size, as it is written
	Line        int64    // of the Example
	Rivals      []string // the other sizes in a log
	WithHeaders bool     // the Column counts a response's headers too
	Unit        float64  // the bytes in a size that has no unit of its own
	Workload    *workload.Workload
	Pools       []Pool
	Dashes      int64 // that were read as 0
	Skipped     []Skip

	Counts       string // the column that says how often each size came
	UnusedCounts string // a column that may say so, but was not read
	Buckets      bool   // sizes are the upper bounds of cumulative buckets
	Unbounded    int64  // requests above the last bound, which count as that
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

var jsonArray = regexp.MustCompile(`^\s*\[\s*([{\["]|\d+\s*[,\]])`)

// Read reads sizes from r. The format is known from the head: the first MiB.
func Read(r io.Reader, want Columns) (*File, error) {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxLine)
	head, err := text.Peek(maxLine)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	c := collector{want: want, head: string(head), counts: map[int64]int64{}}
	switch {
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errors.New("not text: if it is compressed or a workbook, unpack it or save it as CSV")
	case jsonArray.Match(head):
		return nil, errors.New("a JSON array, not JSON Lines: convert it with jq -c '.[]'")
	case isProfile(head):
		return readProfile(text, want)
	case bytes.Contains(head, []byte("_bucket{")) && metrics.marks.Match(head):
		c.Buckets, c.want = true, Columns{Size: strings.TrimSuffix(want.Size, "_bucket")}
		err = c.readLog(text, metrics, c.head)
	default:
		err = c.readLogOrTable(text)
	}
	if err == nil {
		c.Workload, err = c.histogram()
	}
	if err != nil {
		return nil, err
	}
	if c.Workload = cmp.Or(c.Workload, c.sizes.Workload()); c.Workload == nil {
		return nil, errors.New("there are no sizes in it")
	}
	return &c.File, nil
}

func (c *collector) readLogOrTable(text io.Reader) error {
	const mostBytes = 64 << 10 // regular expressions are slow
	var top string
	for l, err := range lines(strings.NewReader(c.head[:min(len(c.head), mostBytes)])) {
		if err == nil && l.number <= headRows {
			top += l.text + "\n"
		}
	}
	_, err := strconv.Atoi(c.want.Size)
	byNumber := err == nil
	switch i := slices.IndexFunc(formats, func(f format) bool { return f.marks.MatchString(strings.TrimSpace(top)) }); {
	case i < 0:
		return c.readTable(text, bestSplit(c.head, byNumber))
	case byNumber && formats[i].name != jsonLines:
		l, _ := split(c.head, " ")
		return c.readTable(text, l)
	default:
		return c.readLog(text, formats[i], top)
	}
}

// A collector takes the values of a file, whatever its format.
type collector struct {
	File
	want   Columns
	head   string
	sizes  workload.Builder
	counts map[int64]int64 // of a histogram, by size
}

func (c *collector) setColumn(name string, line int64) error {
	c.Column, c.Unit = name, cmp.Or(unitOf(name), 1)
	if suggestsSize(name) && endsIn(name, "k", "m", "g", "bit", "bits", "kbit", "kbits", "mbit", "mbits") {
		return fmt.Errorf("line %d: the unit of %s is ambiguous, or is not bytes. Give the sizes in B, KiB or kB, and end the name in that", line, quote(name))
	}
	return nil
}

// add takes one request or, in a histogram, count of them.
func (c *collector) add(value, count string, line int64) error {
	size, err := unit.ParseScaled(value, c.Unit, workload.MaxSize)
	switch {
	case err == nil && c.Line == 0:
		c.Example, c.Line = value, line
	case err == nil:
	case isDash(value):
		c.Dashes++
	case isUnknown(value):
		c.skip(NoSize, line, 1)
		return nil
	case c.Buckets && strings.EqualFold(strings.TrimPrefix(value, "+"), "inf"):
		size = infinity
	default:
		return fmt.Errorf("line %d: %s %w", line, quote(value), err)
	}
	if c.Counts != "" {
		return c.addCount(size, count, line)
	}
	c.sizes.Add(size)
	return nil
}

func (f *File) skip(why Reason, line, n int64) {
	if i := slices.IndexFunc(f.Skipped, func(s Skip) bool { return s.Reason == why }); i >= 0 {
		f.Skipped[i].Count += n
	} else if n > 0 {
		f.Skipped = append(f.Skipped, Skip{why, n, line})
	}
}

// quote makes the user's text fit for a message.
func quote(text string) string {
	const most = 60
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}
