package experiment

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/repool-go/repool/lab/measure"
)

const (
	requestRate = 8000 // a second
	connections = 16
	patience    = 10 * time.Second // for a server that has stopped answering
)

// load serves handler on loopback and measures it at a fixed rate of requests.
// made says how many buffers the handler has made so far.
func load(m *measure.Meter, made func() int64, handler http.HandlerFunc) {
	if err := serveAndLoad(m, made, handler); err != nil {
		m.Fail(err)
	}
}

func serveAndLoad(m *measure.Meter, made func() int64, handler http.Handler) (err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler}
	served := make(chan error)
	go func() { served <- server.Serve(listener) }()
	defer func() {
		err = errors.Join(err, server.Close())
		if cause := <-served; !errors.Is(cause, http.ErrServerClosed) {
			err = errors.Join(err, cause)
		}
	}()

	clients := make([]*client, connections)
	for i := range clients {
		c, err := dial(listener.Addr(), fmt.Sprintf("/orders/%d", i), m.Script()+patience)
		if err != nil {
			return err
		}
		defer c.conn.Close() //nolint:errcheck // every response has been checked by then
		if err := c.roundTrip(); err != nil {
			return err
		}
		clients[i] = c
	}

	latencies := make([]time.Duration, max(connections, int(m.Script().Seconds()*requestRate)))
	madeBefore := made()
	m.Once(len(latencies), func() { err = drive(clients, latencies) })
	m.Report(measure.Reuse, reusePercent(int(made()-madeBefore), len(latencies)))
	m.ReportLatencies(latencies)
	return err
}

// drive sends a request for each element of latencies, and fills it in. The
// clock of a request starts when it is due. Were it to start when the request
// is sent, a stall would count once, and not against all that it held up.
func drive(clients []*client, latencies []time.Duration) error {
	start := time.Now()
	errs := make([]error, len(clients))
	var wg sync.WaitGroup
	for first, c := range clients {
		wg.Go(func() {
			for i := first; i < len(latencies) && errs[first] == nil; i += len(clients) {
				due := start.Add(time.Duration(i) * time.Second / requestRate)
				time.Sleep(time.Until(due))
				errs[first] = c.roundTrip()
				latencies[i] = time.Since(due)
			}
		})
	}
	wg.Wait()
	return cmp.Or(errs...)
}

// A client repeats one request on one connection. An http.Client would allocate
// more than the handler does, and bury the difference between the entrants.
type client struct {
	conn          net.Conn
	reader        *bufio.Reader
	request       []byte
	want, arrived bytes.Buffer
}

func dial(server net.Addr, path string, lifetime time.Duration) (*client, error) {
	c := &client{request: fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", path, server)}
	if err := encodeOrder(&c.want, path); err != nil {
		return nil, err
	}
	conn, err := net.Dial(server.Network(), server.String())
	if err != nil {
		return nil, err
	}
	c.conn, c.reader = conn, bufio.NewReader(conn)
	return c, conn.SetDeadline(time.Now().Add(lifetime))
}

// roundTrip checks the body. Each client's differs, so a buffer that had two
// owners at once would show.
func (c *client) roundTrip() error {
	if _, err := c.conn.Write(c.request); err != nil {
		return err
	}
	resp, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return err
	}
	c.arrived.Reset()
	_, err = c.arrived.ReadFrom(resp.Body)
	if err := errors.Join(err, resp.Body.Close()); err != nil {
		return err
	}
	if !bytes.Equal(c.arrived.Bytes(), c.want.Bytes()) {
		return fmt.Errorf("wrong response: %s, %.60q", resp.Status, c.arrived.Bytes())
	}
	return nil
}
