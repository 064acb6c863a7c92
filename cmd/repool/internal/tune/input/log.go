package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A log may begin with lines of other kinds. The search for the field ends after this many bytes.
const maxSearched = 32 << 20

// readLog reads the records of a format. The field is chosen among those of the top lines
// or, if they have none that fits, of the first record that has.
func (c *collector) readLog(text io.Reader, f format, top string) error {
	if c.Format = f.name; c.want.Count != "" && c.want.Count != NoCount {
		return errors.New("each line of a log is one request: leave out --count")
	}
	var header string
	var missing error // why there is no field yet
	searched := 0
	for l, err := range lines(text) {
		record := strings.TrimSpace(l.text)
		isText := f.name == jsonLines && !gjson.Valid(objectIn(record))
		switch {
		case err != nil:
		case record == "":
			c.skip(EmptyRow, l.number, 1)
		case record[0] == '#':
			if strings.HasPrefix(record, w3cHeader) { // it may change within a file
				header = record
			}
			c.skip(Comment, l.number, 1)
		case isText && searched == 0 && objectIn(record) == "" && !looksLikeSize(record):
			c.skip(Title, l.number, 1)
		case isText && (record[0] == '{' || !strings.Contains(record, "\t")): // a console line may have no object
			err = fmt.Errorf("line %d: %s is not one whole JSON object: mend or remove the line, or put each object on one line with jq -c", l.number, quote(record))
		case c.Column == "":
			err = c.findField(f, header, record+"\n"+top, l.number)
			if top, searched = "", searched+len(record); errors.As(err, new(noColumn)) && searched <= maxSearched {
				missing, err = cmp.Or(missing, err), nil
			}
			fallthrough
		default:
			size, count, _ := strings.Cut(valueOf(f.fields(header, record), c.Column), "\n")
			err = cmp.Or(err, c.add(size, count, l.number))
		}
		if err != nil {
			return err
		}
	}
	if c.Column == "" {
		return missing
	}
	return nil
}

// findField sets the column to the field of some records that has the size.
func (c *collector) findField(f format, header, records string, line int64) error {
	var names []string
	seen, want := map[string]bool{}, c.want.Size
	for record := range strings.FieldsFuncSeq(records, func(r rune) bool { return r == '\n' || r == '\r' }) {
		for name, value := range f.fields(header, strings.TrimSpace(record)) {
			if !seen[name] && (want != "" || c.Buckets || !suggestsSize(name) || looksLikeSize(value) || isDash(value) || isUnknown(value)) {
				seen[name], names = true, append(names, name)
			}
		}
	}
	places := named(names, want)
	for best := range strings.FieldsSeq(f.sizes) {
		if i := named(names, best); want == "" && len(i) == 1 {
			c.Rivals = slices.DeleteFunc(at(names, places), func(name string) bool { return name == names[i[0]] })
			places = i
			break
		}
	}
	i, err := only(places, names, want, line)
	if err != nil {
		return err
	}
	if c.WithHeaders = slices.Contains(strings.Fields(f.totals), names[i]); c.Buckets {
		c.Counts = names[i] + "_bucket"
	}
	return c.setColumn(names[i], line)
}
