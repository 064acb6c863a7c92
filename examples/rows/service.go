package main

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"strconv"

	"github.com/repool-go/repool"
)

const pageRows = 8

// Slices needs no size: each row gets a buffer of its own class.
var rowSlices = repool.Slices[byte]{Name: "rows"}

// A service needs no such interface. It lets the rivals run the same handler.
type slicePool interface {
	Get(n int) []byte
	Put([]byte)
}

// pages serves the rows of a table, a page at a time.
type pages struct {
	query *sql.Stmt // the bodies of a page, given its first id
	pool  slicePool
}

func routes(db *sql.DB, table string, pool slicePool) (http.Handler, error) {
	query, err := db.Prepare(fmt.Sprintf("SELECT body FROM %s WHERE id >= $1 ORDER BY id LIMIT %d", table, pageRows))
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /pages/{first}/{request}", pages{query, pool})
	return mux, nil
}

// ServeHTTP reads the whole page before it sends any, so that a slow client does
// not hold a connection to the database.
func (p pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	first, err := strconv.Atoi(r.PathValue("first"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	bodies, err := p.read(r.Context(), first, make([][]byte, 0, pageRows))
	defer func() {
		for _, body := range bodies {
			p.pool.Put(body)
		}
	}()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	fmt.Fprintln(w, r.PathValue("request"))
	for _, body := range bodies {
		_, _ = w.Write(body) // fails only if the client has gone
	}
}

// read appends a page to bodies. They are the caller's to put back, even if it fails.
func (p pages) read(ctx context.Context, first int, bodies [][]byte) ([][]byte, error) {
	rows, err := p.query.QueryContext(ctx, first)
	if err != nil {
		return bodies, err
	}
	defer rows.Close() //nolint:errcheck // Err reports the same

	// RawBytes is the driver's own memory, and good only until the next row.
	// Scanning into a []byte would allocate the copy that the pool supplies here.
	var raw sql.RawBytes
	for rows.Next() {
		if err := rows.Scan(&raw); err != nil {
			return bodies, err
		}
		body := p.pool.Get(len(raw))
		copy(body, raw)
		bodies = append(bodies, body)
	}
	return bodies, rows.Err()
}
