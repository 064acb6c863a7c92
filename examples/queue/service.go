package main

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"log"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go"
	"google.golang.org/protobuf/proto"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/examples/queue/eventpb"
)

const (
	subject  = "events"
	workers  = 4
	maxBatch = 1 << 20
)

// Slices needs no size: each message gets a buffer of its own class. The Batch
// is not pooled, because Unmarshal would drop all that it points to.
var batchSlices = repool.Slices[byte]{Name: "batches", MaxCap: maxBatch}

// A service needs no such interface. It lets the rivals run the same consumer.
type slicePool interface {
	Get(n int) []byte
	Put([]byte)
}

// A job owns its buffer. Whoever receives the job puts that back.
type job struct {
	msg *nats.Msg
	buf []byte
}

// consume decompresses each message, and has a worker decode and answer it.
func consume(conn *nats.Conn, pool slicePool) error {
	jobs := make(chan job, workers)
	for range workers {
		go work(jobs, pool)
	}
	_, err := conn.Subscribe(subject, func(msg *nats.Msg) {
		buf, err := decompress(msg.Data, pool)
		if err != nil {
			answer(msg, &eventpb.Receipt{Error: err.Error()})
			return
		}
		jobs <- job{msg, buf}
	})
	if err != nil {
		return err
	}
	return conn.Flush()
}

func decompress(data []byte, pool slicePool) ([]byte, error) {
	size, err := s2.DecodedLen(data)
	if err != nil {
		return nil, err
	}
	if size > maxBatch {
		return nil, errors.New("the batch is too large")
	}
	buf := pool.Get(size)
	if _, err := s2.Decode(buf, data); err != nil {
		pool.Put(buf)
		return nil, err
	}
	return buf, nil
}

func work(jobs <-chan job, pool slicePool) {
	for j := range jobs {
		var batch eventpb.Batch
		err := proto.Unmarshal(j.buf, &batch)
		pool.Put(j.buf) // Unmarshal has copied what it keeps
		if err != nil {
			answer(j.msg, &eventpb.Receipt{Error: err.Error()})
			continue
		}
		answer(j.msg, receiptFor(&batch))
	}
}

func receiptFor(batch *eventpb.Batch) *eventpb.Receipt {
	sum := crc32.NewIEEE()
	var head []byte
	for _, e := range batch.Events {
		head = binary.AppendVarint(append(head[:0], e.Source...), e.Sequence)
		sum.Write(head)
		sum.Write(e.Payload)
	}
	return &eventpb.Receipt{Id: batch.Id, Checksum: sum.Sum32()}
}

func answer(msg *nats.Msg, receipt *eventpb.Receipt) {
	data, err := proto.Marshal(receipt)
	if err == nil {
		err = msg.Respond(data)
	}
	if err != nil {
		log.Print("no receipt sent: ", err)
	}
}
