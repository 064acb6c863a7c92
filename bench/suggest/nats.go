package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/repool-go/repool/bench/internal/realmod"
)

// appendNATS adds the arguments that run nats-server on loopback, with this program as its load.
func appendNATS(args []string, server *realmod.Copy) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(free.Addr().String())
	return append(args, "--load", fmt.Sprintf(`"%s" -nats-load %s`, self, free.Addr()), "--",
		"go", "run", ".", "-a", host, "-p", port, "-js", "-sd", filepath.Join(server.Dir, "_store")), free.Close()
}

// loadNATS publishes 20,000 messages, and receives them on a second connection. Of each
// hundred, 80 have 128 B, 15 have 4 KiB, 4 have 64 KiB and one has 512 KiB. One in three
// also goes to a JetStream stream on disk.
func loadNATS(address string) error {
	const batches, batch = 200, 100
	publisher, err := dialNATS(address, "reply")
	if err != nil {
		return err
	}
	subscriber, err := dialNATS(address, "load.>")
	if err != nil {
		return err
	}
	if err := publisher.request("$JS.API.STREAM.CREATE.load", `{"name": "load", "subjects": ["load.kept"], "storage": "file", "max_bytes": 67108864}`); err != nil {
		return err
	}
	random, payload := rand.New(rand.NewPCG(1, 2)), bytes.Repeat([]byte("x"), 512<<10)
	for range batches {
		kept := 0
		for range batch {
			subject, size := "load.passed", 128
			switch n := random.IntN(100); {
			case n >= 99:
				size = 512 << 10
			case n >= 95:
				size = 64 << 10
			case n >= 80:
				size = 4 << 10
			}
			if random.IntN(3) == 0 {
				subject, kept = "load.kept reply", kept+1
			}
			publisher.publish(subject, payload[:size])
		}
		if err := errors.Join(publisher.Flush(), subscriber.receive(batch), publisher.receive(kept)); err != nil {
			return err
		}
	}
	return publisher.request("$JS.API.STREAM.DELETE.load", "")
}

// A natsClient speaks just enough of the protocol for the load. It lives as long as the process.
type natsClient struct{ *bufio.ReadWriter }

func dialNATS(address, subject string) (*natsClient, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	c := &natsClient{ReadWriter: bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriterSize(conn, 32<<10))}
	fmt.Fprintf(c, "CONNECT {\"verbose\": false}\r\nSUB %s 1\r\nPING\r\n", subject)
	err = errors.Join(conn.SetDeadline(time.Now().Add(5*time.Minute)), c.Flush())
	for line := ""; err == nil && line != "PONG\r\n"; {
		line, err = c.ReadString('\n')
	}
	return c, err
}

// publish takes a subject, or a subject and that of the reply. An error shows at Flush.
func (c *natsClient) publish(subjects string, payload []byte) {
	fmt.Fprintf(c, "PUB %s %d\r\n%s\r\n", subjects, len(payload), payload)
}

func (c *natsClient) request(subject, body string) error {
	c.publish(subject+" reply", []byte(body))
	return errors.Join(c.Flush(), c.receive(1))
}

// receive waits for n messages, none of which may be an error of JetStream's.
func (c *natsClient) receive(n int) error {
	for n > 0 {
		line, err := c.ReadString('\n')
		if err != nil {
			return err
		}
		switch words := strings.Fields(line); words[0] {
		case "-ERR":
			return errors.New(line)
		case "PING":
			fmt.Fprint(c, "PONG\r\n")
			err = c.Flush()
		case "MSG":
			size, _ := strconv.Atoi(words[len(words)-1])
			if start, _ := c.Peek(min(size, 200)); bytes.Contains(start, []byte(`"error"`)) {
				return errors.New(string(start))
			}
			_, err = c.Discard(size + len("\r\n"))
			n--
		}
		if err != nil {
			return err
		}
	}
	return nil
}
