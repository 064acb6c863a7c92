package goleveldb_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/syndtr/goleveldb/leveldb"
	"github.com/syndtr/goleveldb/leveldb/storage"
)

// A batch of 20 values is written to a store in memory, and they are read back.
func BenchmarkOrdinaryUse(b *testing.B) {
	db, err := leveldb.Open(storage.NewMemStorage(), nil)
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	var keys [][]byte
	for i := 0; i < 2000; i++ {
		keys = append(keys, []byte(fmt.Sprint("user/", i)))
	}
	value := bytes.Repeat([]byte("value "), 40)
	for i := 0; i < b.N; i++ {
		some, batch := keys[i%100*20:][:20], new(leveldb.Batch)
		for _, key := range some {
			batch.Put(key, value)
		}
		err := db.Write(batch, nil)
		for j := 0; j < len(some) && err == nil; j++ {
			_, err = db.Get(some[j], nil)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
