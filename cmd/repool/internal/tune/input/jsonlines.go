package input

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
)

const (
	// A log may begin with lines of other kinds, but the search for the field is
	// slow, and so ends after this many bytes.
	maxSearched = 32 << 20

	maxNesting = 8 // of a field that can be found
	maxName    = 256
)

func isJSONArray(head []byte) bool {
	rest, found := bytes.CutPrefix(head, []byte("["))
	rest = bytes.TrimSpace(rest)
	return found && len(rest) > 0 && strings.IndexByte(`{["0123456789`, rest[0]) >= 0
}

// firstObject returns head from where a JSON object begins, on its first line or
// below a short title, or else nil.
func firstObject(head []byte) []byte {
	const mostTitleLines = 8
	for i := range mostTitleLines {
		head = bytes.TrimSpace(head)
		line, rest, _ := bytes.Cut(head, []byte("\n"))
		if bytes.HasPrefix(line, []byte("{")) && (i == 0 || len(line) == 1 || gjson.ValidBytes(line)) {
			return head
		}
		head = rest
	}
	return nil
}

// A search looks for the field that holds the size.
type search struct {
	want     string
	path     string // for gjson, once it is found
	searched int
	watched  int   // objects since then, in which a rival was looked for
	failure  error // what to say if it never is
}

func (c *collector) readJSONLines(r *bufio.Reader, column string) error {
	c.Format = "JSON Lines"
	s := search{want: column}
	for line := int64(1); ; line++ {
		data, err := r.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return tooLong(line)
		case ignoreEOF(err) != nil:
			return err
		case len(data) == 0 && s.path == "" || s.searched > maxSearched:
			return s.failure
		case len(data) == 0:
			return nil
		}
		if err := c.takeJSON(bytes.TrimSpace(bytes.TrimPrefix(data, []byte(byteOrderMark))), line, &s); err != nil {
			return err
		}
	}
}

func (c *collector) takeJSON(data []byte, line int64, s *search) error {
	switch {
	case len(data) == 0:
		c.skip(EmptyRow, line, 1)
		return nil
	case data[0] != '{' && s.searched == 0 && !looksLikeSize(string(data)):
		c.skip(Title, line, 1)
		return nil
	case data[0] == '#':
		c.skip(Comment, line, 1)
		return nil
	case data[0] != '{' || !gjson.ValidBytes(data):
		return badValue(line, string(data), errors.New("is not one whole JSON object: mend or remove the line, or put each object on one line with jq -c"))
	case s.path == "":
		name, err := s.try(data, line)
		if err != nil {
			return err
		}
		if s.path == "" {
			c.skip(NoSize, line, 1)
			return nil
		}
		if err := c.choose(name, line); err != nil {
			return err
		}
	case s.want == "" && s.watched < layoutRows:
		if err := s.refuseRival(data, c.Column, line); err != nil {
			return err
		}
	}

	switch value := gjson.GetBytes(data, s.path); value.Type {
	case gjson.Number: // whose point is never a mark between thousands
		size, err := toBytes(value.Num, c.Unit, workload.MaxSize)
		if err != nil {
			return badValue(line, value.Raw, err)
		}
		c.sizes.Add(size)
	default:
		size, ok, err := c.parse(value.String(), line)
		if !ok {
			return err
		}
		c.sizes.Add(size)
	}
	return nil
}

// try sets the path if this object has the field, and returns the field's name.
func (s *search) try(object []byte, line int64) (string, error) {
	s.searched += len(object)
	fields, names, places := s.matches(object)
	switch len(places) {
	case 0:
		if s.failure == nil {
			s.failure = notFound(line, names, s.want)
		}
		return "", nil
	case 1:
		s.path = fields[places[0]].path
		return names[places[0]], nil
	}
	return "", ambiguous(line, names, places)
}

// refuseRival keeps a log's first lines, which are often of another kind, from
// settling the field on their own.
func (s *search) refuseRival(object []byte, chosen string, line int64) error {
	s.watched++
	_, names, places := s.matches(object)
	for _, i := range places {
		if names[i] != chosen {
			return ambiguous(line, []string{chosen, names[i]}, []int{0, 1})
		}
	}
	return nil
}

// matches returns the fields of an object, their names, and the places of those
// that could be the size.
func (s *search) matches(object []byte) (fields []field, names []string, places []int) {
	fields = flatten(nil, field{value: gjson.ParseBytes(object)}, maxNesting)
	for _, f := range fields {
		names = append(names, f.name)
	}
	places = named(names, s.want)
	if s.want == "" {
		places = slices.DeleteFunc(places, func(i int) bool { return !fields[i].mayBeSize() })
	}
	return fields, names, places
}

// A field is a value in an object, or in the objects within it.
type field struct {
	name, path string // with dots: for people, and for gjson
	value      gjson.Result
}

func (f field) mayBeSize() bool {
	text := strings.TrimSpace(f.value.String())
	return looksLikeSize(text) || isDash(text) || isUnknown(text)
}

// flatten appends the fields within object to all.
func flatten(all []field, object field, depth int) []field {
	object.value.ForEach(func(key, value gjson.Result) bool {
		if len(object.name)+len(key.Str) > maxName {
			return true
		}
		f := field{object.name + key.Str, object.path + gjson.Escape(key.Str), value}
		if value.IsObject() && depth > 1 {
			all = flatten(all, field{f.name + ".", f.path + ".", value}, depth-1)
		} else {
			all = append(all, f)
		}
		return true
	})
	return all
}
