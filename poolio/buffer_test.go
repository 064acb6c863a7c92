//go:build go1.26

package poolio

import (
	"bytes"
	"io"
	"net"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/race"
	"github.com/repool-go/repool/pooltest"
)

// assign is *dst = *src, which go vet would report.
func assign(dst, src *Buffer) { reflect.ValueOf(dst).Elem().Set(reflect.ValueOf(src).Elem()) }

var changes = map[string]func(*Buffer){
	"Write":       func(b *Buffer) { _, _ = b.Write([]byte("x")) },
	"WriteString": func(b *Buffer) { _, _ = b.WriteString("x") },
	"WriteByte":   func(b *Buffer) { _ = b.WriteByte('x') },
	"WriteRune":   func(b *Buffer) { _, _ = b.WriteRune('é') },
	"Read":        func(b *Buffer) { _, _ = b.Read(make([]byte, 1)) },
	"ReadByte":    func(b *Buffer) { _, _ = b.ReadByte() },
	"ReadFrom":    func(b *Buffer) { _, _ = b.ReadFrom(strings.NewReader("x")) },
	"WriteTo":     func(b *Buffer) { _, _ = b.WriteTo(io.Discard) },
	"Truncate":    func(b *Buffer) { b.Truncate(1) },
	"Reset":       (*Buffer).Reset,
	"Detach":      func(b *Buffer) { b.Detach() },
}

func wantRefusedAsCopy(t *testing.T, b *Buffer) {
	t.Helper()
	for _, change := range changes {
		wantPanic(t, "copied by value", func() { change(b) })
	}
	wantPanic(t, "copied by value", func() { b.Len() })
	wantPanic(t, "copied by value", func() { b.Bytes() })
	wantPanic(t, "copied by value", func() { _ = b.String() })
}

func TestCopyIsCaught(t *testing.T) {
	wantAllBack(t)
	var saved Buffer
	b := filled([]byte("mine"))
	assign(&saved, b)
	wantRefusedAsCopy(t, &saved)
	if b.String() != "mine" {
		t.Errorf("the original holds %q", b)
	}

	b.Reset()
	other := filled([]byte("theirs")) // most likely in the same queue
	defer other.Reset()
	assign(b, &saved)
	wantRefusedAsCopy(t, b)
}

func TestEmptyBufferCanBeCopied(t *testing.T) {
	var copied Buffer
	b := filled(text[:10])
	b.Reset()
	assign(&copied, b)
	_, _ = b.WriteString("one")
	_, _ = copied.WriteString("two")
	if b.String() != "one" || copied.String() != "two" {
		t.Errorf("got %q and %q", b, &copied)
	}
}

func deepen(n int) byte {
	var frame [1 << 10]byte
	if n > 0 {
		frame[n%len(frame)] = deepen(n - 1)
	}
	return frame[0]
}

func TestBufferSurvivesAMoveOfItsStack(t *testing.T) {
	result := make(chan string)
	go func() {
		var b Buffer
		_, _ = b.WriteString("before ")
		deepen(1000)
		_, _ = b.WriteString("after")
		result <- b.String()
	}()
	if got := <-result; got != "before after" {
		t.Error(got)
	}
}

func TestCallbackCannotChangeTheBuffer(t *testing.T) {
	wantAllBack(t)
	for name, change := range changes {
		b := filled(text[:100])
		meddle := func([]byte) (int, error) {
			if b.Len() != 100 {
				t.Errorf("%s: Len is %d", name, b.Len())
			}
			failures++
			change(b)
			return 0, errBroken
		}
		wantPanic(t, "changed during", func() { _, _ = b.WriteTo(writerFunc(meddle)) })
		wantPanic(t, "changed during", func() { _, _ = b.ReadFrom(readerFunc(meddle)) })
		if !bytes.Equal(b.Bytes(), text[:100]) {
			t.Errorf("%s changed the Buffer", name)
		}
		b.Reset()
	}
}

func TestBadWriterAndReaderLoseNothing(t *testing.T) {
	wantAllBack(t)
	want := text[:300<<10]
	b := filled(want)
	var got []byte
	wantPanic(t, "broken", func() { _, _ = b.WriteTo(sink(&got, 200<<10, panicking)) })
	for _, count := range []int{-1, 1 << 30} {
		lie := func([]byte) (int, error) { failures++; return count, nil }
		wantPanic(t, "invalid count", func() { _, _ = b.WriteTo(writerFunc(lie)) })
		wantPanic(t, "invalid count", func() { _, _ = b.ReadFrom(readerFunc(lie)) })
	}
	if _, err := b.WriteTo(sink(&got, len(want), failing)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %d of %d bytes, and %v", len(got), len(want), err)
	}
}

func TestNobodySeesAnEarlierUsersBytes(t *testing.T) {
	secret := bytes.Repeat([]byte("S"), 200<<10)
	look := func(p []byte) {
		t.Helper()
		if n := len(bytes.Trim(p[:cap(p)], "\x00x")); n > 0 {
			t.Fatalf("%d bytes of another user's can be seen", n)
		}
	}
	spy := writerFunc(func(p []byte) (int, error) { look(p); return len(p), nil })
	for _, size := range []int{1, 600, 5000, 100 << 10} {
		liar := func() io.Reader { // reports bytes that it did not write
			return io.LimitReader(readerFunc(func(p []byte) (int, error) { look(p); return len(p), nil }), int64(size))
		}
		for _, use := range []func(){
			func() { _, _ = filled(bytes.Repeat([]byte("x"), size)).WriteTo(spy) },
			func() { look(filled(bytes.Repeat([]byte("x"), size)).Bytes()) },
			func() { all, _ := ReadAll(liar()); look(all) },
			func() { _, _ = Copy(spy, liar()) },
			func() {
				b := filled(bytes.Repeat([]byte("x"), size))
				_, _ = b.ReadFrom(liar())
				b.Truncate(size/2 + 1)
				_, _ = b.ReadFrom(liar())
				_, _ = b.WriteTo(spy)
			},
		} {
			var soiled Buffer // with a block of each size
			_, _ = soiled.ReadFrom(source(secret, 100, quietly, false))
			_, _ = ReadAll(&soiled)
			filled(secret[:smallBlock]).Reset()
			use()
		}
	}
}

func TestBlocksGoBackAsTheyAreRead(t *testing.T) {
	pool := new(repool.Slices[byte])
	b := Buffer{Pool: pool}
	_, _ = b.Write(text[:10*maxBlock])
	block := make([]byte, maxBlock)
	for range 1000 {
		_, _ = b.Write(block)
		_, _ = b.Read(block)
	}
	if list := cap(b.q.full); list > 50 {
		t.Errorf("the list of 10 blocks has room for %d", list)
	}
	for left := 10; left > 0; left-- {
		if got := inUse(pool.Stats()); got != left {
			t.Fatalf("%d blocks are in use, want %d", got, left)
		}
		_, _ = b.Read(block)
	}
}

func TestOwnPoolWipesAndBounds(t *testing.T) {
	budget := repool.NewBudget(100 << 10)
	b := Buffer{Pool: &repool.Slices[byte]{Wipe: true, Budget: budget}}
	for _, size := range []int{10, 1 << 20} {
		_, _ = b.Write(text[:size])
		var held [][]byte
		for p := range b.q.unread {
			held = append(held, p)
		}
		b.Reset()
		if left := bytes.Trim(bytes.Join(held, nil), "\x00"); len(left) > 0 {
			t.Errorf("%d of %d bytes were not wiped", len(left), size)
		}
		if used := budget.Used(); used == 0 || used > budget.Limit() {
			t.Errorf("%d bytes are idle", used)
		}
	}
}

func TestForgottenResetIsNoLeak(t *testing.T) {
	pooltest.Check(t)
	filled(text[:100<<10])
	filled(text[:10]).Detach()
	_, _ = (&Buffer{Pool: &repool.Slices[byte]{Name: "poolio/mine"}}).WriteString("x")
}

func TestNilBufferPrints(t *testing.T) {
	if got, want := (*Buffer)(nil).String(), (*bytes.Buffer)(nil).String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wantAllocations(t *testing.T, what string, want float64, f func()) {
	t.Helper()
	if race.Enabled || check.On() {
		t.Skip("the tools allocate")
	}
	if got := testing.AllocsPerRun(20, f); got > want {
		t.Errorf("%s: %v allocations, want %v", what, got, want)
	}
}

func TestWarmUseAllocatesNothing(t *testing.T) {
	var in bytes.Reader
	src, dst := io.Reader(struct{ io.Reader }{&in}), io.Writer(struct{ io.Writer }{io.Discard})
	for _, size := range []int{200, 10 << 10, 3 << 20} {
		wantAllocations(t, "Buffer", 0, func() {
			var b Buffer
			_, _ = b.Write(text[:size])
			_, _ = b.WriteRune('é')
			_, _ = b.WriteTo(dst)
		})
		wantAllocations(t, "ReadAll", min(1+float64(size/512), 2), func() { in.Reset(text[:size]); _, _ = ReadAll(src) })
		wantAllocations(t, "Copy", 0, func() { in.Reset(text[:size]); _, _ = Copy(dst, src) })
	}
}

func connected(t *testing.T) (client, server net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	client, err = net.Dial("tcp", listener.Addr().String())
	must(t, err)
	server, err = listener.Accept()
	must(t, err)
	t.Cleanup(func() { _, _, _ = client.Close(), server.Close(), listener.Close() })
	return client, server
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeSyscalls(t *testing.T) int {
	counts, _ := os.ReadFile("/proc/self/io")
	match := regexp.MustCompile(`syscw: (\d+)`).FindSubmatch(counts)
	if match == nil {
		t.Skip("the system does not count writes")
	}
	n, _ := strconv.Atoi(string(match[1]))
	return n
}

func TestWriteToTCPMakesFewSystemCalls(t *testing.T) {
	client, server := connected(t)
	want := text[:64*bytes.MinRead] // little enough for the socket to take at once
	b := Buffer{Pool: &repool.Slices[byte]{MaxCap: bytes.MinRead}}
	_, _ = b.Write(want)
	before := writeSyscalls(t)
	_, err := b.WriteTo(client)
	if calls := writeSyscalls(t) - before; err != nil || calls > 8 {
		t.Errorf("64 blocks took %d system calls (%v)", calls, err)
	}
	got := make([]byte, len(want))
	if _, err := io.ReadFull(server, got); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the wrong bytes arrived (%v)", err)
	}
}

func TestWriteToTCPResumesAfterATimeout(t *testing.T) {
	wantAllBack(t)
	client, server := connected(t)
	must(t, client.(*net.TCPConn).SetWriteBuffer(64<<10))
	b := filled(text)
	_, _ = b.ReadByte()
	var first int64
	for first == 0 { // nobody reads yet
		must(t, client.SetWriteDeadline(time.Now().Add(20*time.Millisecond)))
		var err error
		if first, err = b.WriteTo(client); !os.IsTimeout(err) {
			t.Fatalf("wrote %d bytes, with error %v", first, err)
		}
	}
	arrived := make(chan []byte)
	go func() { all, _ := io.ReadAll(server); arrived <- all }()
	must(t, client.SetWriteDeadline(time.Time{}))
	second, err := b.WriteTo(client)
	must(t, err)
	must(t, client.Close())
	if got := <-arrived; !bytes.Equal(got, text[1:]) || int(first+second) != len(got) {
		t.Errorf("wrote %d and %d bytes, and %d arrived", first, second, len(got))
	}
}
