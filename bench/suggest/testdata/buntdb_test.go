package buntdb_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tidwall/buntdb"
)

// A transaction sets 20 indexed documents in a file, and another reads a range of them.
func BenchmarkOrdinaryUse(b *testing.B) {
	db, err := buntdb.Open(filepath.Join(b.TempDir(), "db"))
	if err != nil || db.CreateIndex("age", "*", buntdb.IndexJSON("age")) != nil {
		b.Fatal(err)
	}
	defer db.Close()
	var keys, values []string
	for i := 0; i < 1000; i++ {
		keys, values = append(keys, fmt.Sprint("user:", i)), append(values, fmt.Sprintf(`{"name": "user %d", "age": %d}`, i, i%80))
	}
	for i := 0; i < b.N; i++ {
		err := db.Update(func(tx *buntdb.Tx) (err error) {
			for j := i % 50 * 20; j < i%50*20+20 && err == nil; j++ {
				_, _, err = tx.Set(keys[j], values[j], nil)
			}
			return err
		})
		if err == nil {
			err = db.View(func(tx *buntdb.Tx) error {
				return tx.AscendRange("age", `{"age": 30}`, `{"age": 32}`, func(_, _ string) bool { return true })
			})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
