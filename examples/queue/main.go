// Queue measures a consumer of protobuf messages from an embedded NATS server,
// with buffers of fixed sizes and with buffers that the pool sizes. The consumer
// is in service.go.
//
//	go run ./examples/queue
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/repool-go/repool/examples/internal/baseline"
	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/runner"
	"github.com/repool-go/repool/lab/unit"
	"github.com/repool-go/repool/lab/verdict"
)

func main() {
	loadtest.ServeIfChild(start)
	loadtest.Main(run)
}

// A setup is what the consumer is told.
type setup struct {
	Broker string
	Buffer int // 0: sized for each message
}

func start(impl measure.Impl, s setup) (loadtest.Service, error) {
	return s.startWith(baseline.Fixed(impl, &batchSlices, s.Buffer))
}

func (s setup) startWith(pool baseline.SlicePool) (loadtest.Service, error) {
	conn, err := nats.Connect(s.Broker)
	if err != nil {
		return loadtest.Service{}, err
	}
	return loadtest.Service{Addr: subject, Stats: pool.Stats}, consume(conn, pool)
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := loadtest.NewFlags("queue", 2000, 600*time.Millisecond, out)
	if err := flags.Parse(args); err != nil {
		return err
	}
	broker, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoLog: true, NoSigs: true})
	if err != nil {
		return err
	}
	broker.Start()
	defer broker.Shutdown()
	if !broker.ReadyForConnections(loadtest.Patience) {
		return errors.New("the NATS server did not start")
	}
	conn, err := nats.Connect(broker.ClientURL())
	if err != nil {
		return err
	}
	defer conn.Close()

	load := loadtest.Load{Rate: flags.Rate, Drive: func(ctx context.Context, subject string, b loadtest.Batch) ([]loadtest.Trip, error) {
		return publish(ctx, conn, subject, b)
	}}
	return flags.Run().Execute(ctx, []runner.Job{{Experiment: experiment(broker.ClientURL(), load), Judge: verdict.Queue}})
}

func experiment(broker string, load loadtest.Load) *measure.Experiment {
	g := &measure.Group{Name: "buffers", Title: "A consumer at a fixed rate", Parameter: "buffer"}
	for _, size := range []int{8 << 10, 16 << 10, 32 << 10, 64 << 10, 128 << 10, 0} {
		g.Trials = append(g.Trials, loadtest.BufferTrial(size, loadtest.Process[setup]{Setup: setup{broker, size}}.Entrants(load)))
	}
	return &measure.Experiment{
		Benchmark: "Queue",
		Method: fmt.Sprintf("A consumer gets %s messages a second from NATS, with payloads of %s to %s. It decompresses each into a buffer, "+
			"decodes the protobuf, and answers with a checksum. A message that does not fit a fixed buffer gets a new one. "+
			"Sized buffers are made to measure, or come from repool's Slices. %s",
			unit.Number(load.Rate), unit.Size(leastPayload), unit.Size(mostPayload), loadtest.Method),
		Remote: true,
		Groups: []*measure.Group{g},
	}
}
