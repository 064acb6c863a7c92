package avro_test

import (
	"bytes"
	"testing"

	"github.com/hamba/avro/v2/ocf"
)

// A container file of 500 records is written with DEFLATE, and read back.
func BenchmarkOrdinaryUse(b *testing.B) {
	const schema = `{"type": "record", "name": "event", "fields": [{"name": "id", "type": "long"}, {"name": "text", "type": "string"}]}`
	type event struct {
		ID   int64  `avro:"id"`
		Text string `avro:"text"`
	}
	var file bytes.Buffer
	for i := 0; i < b.N; i++ {
		file.Reset()
		out, err := ocf.NewEncoder(schema, &file, ocf.WithCodec(ocf.Deflate))
		for id := int64(0); id < 500 && err == nil; id++ {
			err = out.Encode(event{id, "something happened to the thing"})
		}
		if err != nil || out.Close() != nil {
			b.Fatal(err)
		}
		in, err := ocf.NewDecoder(&file)
		for err == nil && in.HasNext() {
			err = in.Decode(new(event))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
