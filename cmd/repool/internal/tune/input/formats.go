package input

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A format has one record on each line, with fields that have names. Any other file is a table.
type format struct {
	name   string
	marks  *regexp.Regexp // shows the format, in the first lines
	fields func(header, record string) fields
	sizes  string // the names of a response's size, the best first
	totals string // those of them that count the headers too
}

type fields = iter.Seq2[string, string]

const (
	jsonLines = "JSON Lines"
	quoted    = `"(?:[^"\\\n]|\\.)*"`

	// What servers call the size, where the log's owner chooses the fields.
	usualSizes  = "body_bytes_sent bytes_sent sent_bytes bytes_out response_size response_bytes DownstreamContentSize http.response.body.bytes sc-content-len " + usualTotals
	usualTotals = "sc-bytes httpRequest.responseSize EdgeResponseBytes"
)

var formats = []format{
	{jsonLines, regexp.MustCompile(`\thandled request\t\{|"bytes_read":.*"size":|"size":.*"bytes_read":`), jsonFields, "size", ""}, // Caddy's, also in its console format
	{jsonLines, regexp.MustCompile(`\A\s*\{|(?m)\A(.*\n){1,8}\s*\{(".*\})?\s*$`), jsonFields, usualSizes, usualTotals},
	{"W3C extended log", regexp.MustCompile(`(?m)^` + w3cHeader), w3cFields, "sc-content-len sc-bytes", "sc-bytes"},
	accessLog("of Envoy", "BYTES_SENT", "", `\[\d{4}-\S+Z\] `+quoted+` \d+ \S+ (?:\S+ \S+ `+quoted+` )?(?P<BYTES_RECEIVED>\d+) (?P<BYTES_SENT>\d+) \d+ \S+ "`),
	accessLog("in the common or combined format", "", "", `\[[^\]\n]+[-+]\d\d:?\d\d\] `+quoted+` (?:\d{3}|-) (?P<body_bytes_sent>\S+)`),
	accessLog("of HAProxy", "", "bytes_read", `\] \S+ \S+/\S+ (?:[-+\d]+/){4}[-+\d]+ -?\d+ \+?(?P<bytes_read>\d+) `),
	accessLog("of an AWS load balancer", "sent_bytes", "sent_bytes", `\dZ \S+ \S+:\d+ \S+ (?:[-\d.]+ ){3}\S+ \S+ (?P<received_bytes>\d+) (?P<sent_bytes>\d+) "`),
	{"key=value log", regexp.MustCompile(`\A\s*(?:[^"#,;|\t\n]*? )?(?:[\w.-]+=(?:` + quoted + `|\S*) +){2}[\w.-]+=`), pairFields, usualSizes, usualTotals},
}

// accessLog returns the format of the lines that have a pattern, whose groups are the
// fields. Anything may come before it, such as a virtual host or syslog's prefix.
func accessLog(name, sizes, totals, pattern string) format {
	line := regexp.MustCompile(`(?m)^[^\t\n]*?` + pattern)
	return format{"access log " + name, line, func(_, record string) fields {
		return zip(line.SubexpNames(), line.FindStringSubmatch(record))
	}, sizes, totals}
}

func zip(names, values []string) fields {
	return func(yield func(string, string) bool) {
		for i := range min(len(names), len(values)) {
			if names[i] != "" && !yield(names[i], values[i]) {
				return
			}
		}
	}
}

const w3cHeader = "#Fields:"

// w3cFields gives a response with no Content-Length, such as one in chunks, its total instead.
func w3cFields(header, record string) fields {
	names, values := strings.Fields(strings.TrimPrefix(header, w3cHeader)), spacedCell.FindAllString(record, -1)
	if i := slices.Index(names, "sc-content-len"); (row{cells: values}).cell(i) == "-" {
		values[i] = valueOf(zip(names, values), "sc-bytes")
	}
	return zip(names, values)
}

// pair is looser than logfmt, since servers leave the = of a URL without quotes.
var pair = regexp.MustCompile(`([\w.-]+)=(` + quoted + `|\S*)`)

func pairFields(_, record string) fields {
	var names, values []string
	for _, m := range pair.FindAllStringSubmatch(record, -1) {
		names, values = append(names, m[1]), append(values, strings.Trim(m[2], `"`))
	}
	return zip(names, values)
}

// jsonFields names the fields of the object in a record by their paths.
func jsonFields(_, record string) fields {
	const maxNesting, maxName = 8, 256
	return func(yield func(string, string) bool) {
		var walk func(object gjson.Result, path string, depth int) bool
		walk = func(object gjson.Result, path string, depth int) (more bool) {
			more = true
			object.ForEach(func(key, v gjson.Result) bool {
				switch name := path + key.Str; {
				case key.Str == "" || len(name) > maxName:
				case v.IsObject() && depth < maxNesting:
					more = walk(v, name+".", depth+1)
				case v.Type == gjson.Number && strings.Contains(v.Raw, "."): // never a mark between thousands
					more = yield(name, strconv.FormatFloat(v.Num, 'e', -1, 64))
				default:
					more = yield(name, strings.TrimSpace(v.String()))
				}
				return more
			})
			return more
		}
		walk(gjson.Parse(objectIn(record)), "", 1)
	}
}

// objectIn returns a record from where its JSON begins: at its start, or after a tab. It may be empty.
func objectIn(record string) string {
	if at := strings.Index("\t"+record, "\t{"); at >= 0 {
		return record[at:]
	}
	return ""
}

// metrics is Prometheus's text format. A bucket is a field whose value is its bound and its count.
var metrics = format{name: "Prometheus metrics", marks: bucketLine, fields: func(_, record string) fields {
	if m := bucketLine.FindStringSubmatch(record); m != nil {
		return zip(m[1:2], []string{m[2] + "\n" + m[3]})
	}
	return zip(nil, nil)
}}

var bucketLine = regexp.MustCompile(`(?m)^([\w:]+)_bucket\{(?:.*,)? ?le="([^"]*)"(?:[^"\n]|` + quoted + `)*?\} (\S+)`)

func valueOf(all fields, want string) string {
	for name, value := range all {
		if name == want {
			return value
		}
	}
	return ""
}
