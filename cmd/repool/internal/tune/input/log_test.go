package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const stamp = "[07/Jun/2026:08:15:00 +0200]"

// Each line has a place for the size.
var logs = []struct{ name, top, line, column, field string }{
	{"common", "", `::1 - ann lee ` + stamp + ` "GET /a HTTP/1.0" 200 %d`, "", "body_bytes_sent"},
	{"combined", "", `::1 - - ` + stamp + ` "GET /a b\" 404 9 HTTP/1.1" 200 %d "-" "a (b, c; d) \"e\""`, "", "body_bytes_sent"},
	{"no request", "", `::1 - - ` + stamp + ` "-" 408 %d "-" "-"`, "", "body_bytes_sent"},
	{"vhost_combined", "", `a.test:80 ::1 - - ` + stamp + ` "GET / HTTP/1.1" 200 %d "-" "b"`, "", "body_bytes_sent"},
	{"in a container", "start.sh: ready\n2026/06/07 [notice] 1#1: start\n", `web-1  | ::1 - - [2026-06-07T08:15:00+02:00] "GET / HTTP/2.0" 200 %d "-" "b" 87 0.004`, "", "body_bytes_sent"},
	{"a field by its number", "", `::1 - - ` + stamp + ` "GET / HTTP/1.1" 200 77 "-" "a, b" %d`, "10", ""},
	{"Envoy", "", `[2026-06-07T08:15:00.120Z] "GET / HTTP/1.1" 503 UF,URX 77 %d 3 - "-" "b" "id" "a.test" "-"`, "", "BYTES_SENT"},
	{"Envoy's requests", "", `[2026-06-07T08:15:00.120Z] "PUT / HTTP/1.1" 200 - %d 77 3 2 "-" "b"`, "bytes_received", "BYTES_RECEIVED"},
	{"Istio", "", `[2026-06-07T08:15:00.120Z] "GET / HTTP/1.1" 200 - via_upstream - "-" 77 %d 3 2 "-" "b"`, "", "BYTES_SENT"},
	{"HAProxy", "", `Jun  7 08:15:00 lb haproxy[9]: ::1:4000 [07/Jun/2026:08:15:00.120] in~ app/s1 0/0/1/2/3 200 %d - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"`, "", "bytes_read"},
	{"AWS", "", `h2 2026-06-07T08:15:00.120000Z app/lb/1 203.0.113.9:4000 - -1 -1 -1 503 - 77 %d "GET https://a.test:443/ HTTP/2.0" "b" - -`, "", "sent_bytes"},
	{"W3C", "#Version: 1.0\n#Fields: date cs-bytes sc-status sc-bytes\n", "2026-06-07\t77\t200\t%d", "", "sc-bytes"},
	{"CloudFront", "#Fields: sc-bytes cs-bytes sc-content-len\n", "9000\t77\t%d", "", "sc-content-len"},
	{"CloudFront, in chunks", "#Fields: sc-bytes cs-bytes sc-content-len\n", "%d\t77\t-", "", "sc-content-len"},
	{"Caddy's console", "2026/06/07 08:15:00.000\tINFO\tserving initial configuration\n", "2026/06/07 08:15:00.120\t\x1b[34mINFO\x1b[0m\thttp.log.access\thandled request\t" + `{"request": {"uri": "/"}, "bytes_read": 77, "size": %d}`, "", "size"},
	{"W3C by number", "#Version: 1.0\n#Fields: date cs-bytes sc-status sc-bytes\n", "2026-06-07\t77\t200\t%d", "4", ""},
	{"W3C whose fields change", "#Fields: sc-bytes date\n#Fields: date sc-status sc-bytes\n", "2026-06-07 200 %d", "sc-bytes", "sc-bytes"},
	{"Caddy", `{"msg":"serving"}` + "\n", `{"request":{"headers":{"Content-Length":["77"]}},"bytes_read":77,"size":%d,"status":200}`, "", "size"},
	{"Caddy, with its keys in another order", "", `{"size":%d,"bytes_read":77}`, "", "size"},
	{"nginx as JSON", "", `{"request_length":"77","bytes_sent":"9000","body_bytes_sent":"%d"}`, "", "body_bytes_sent"},
	{"Traefik", "", `{"DownstreamContentSize":%d,"OriginContentSize":9000,"RequestContentSize":77}`, "", "DownstreamContentSize"},
	{"JSON after a long start", strings.Repeat(`{"msg":"up"}`+"\n", 2*headRows), `{"bytes":%d}`, "", "bytes"},
	{"slog", "", `time=2026-06-07T08:15:00Z level=INFO msg="sent bytes=77, then more" url=/a?bytes=7 status=200 bytes=%d`, "", "bytes"},
}

func TestLogsAsServersWriteThem(t *testing.T) {
	want := []int64{512, 0, 4096}
	for _, c := range logs {
		text := c.top
		for _, size := range want {
			text += fmt.Sprintf(c.line+"\n", size)
		}
		f, err := Read(strings.NewReader(text), Columns{Size: c.column})
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := sizesOf(f); !slices.Equal(got, want) || f.Column != c.field || f.Example != "512" {
			t.Errorf("%s: read %v from %q", c.name, got, f.Column)
		} else if f.WithHeaders != slices.Contains([]string{"bytes_read", "sent_bytes", "sc-bytes"}, c.field) {
			t.Errorf("%s: %s counts the headers: %v", c.name, f.Column, f.WithHeaders)
		}
	}
}

func TestOtherLinesOfALogAreCounted(t *testing.T) {
	request := `::1 - - ` + stamp + ` "GET / HTTP/1.1" `
	f, err := Read(strings.NewReader(request+"200 512\n[error] upstream sent 77 bytes\n"+request+"304 -\n::1 - - [07/Ju"), Columns{})
	if err != nil {
		t.Fatal(err)
	}
	if got := sizesOf(f); !slices.Equal(got, []int64{512, 0}) || !slices.Equal(f.Skipped, []Skip{{NoSize, 2, 2}}) {
		t.Errorf("read %v and skipped %v", got, f.Skipped)
	}
}
