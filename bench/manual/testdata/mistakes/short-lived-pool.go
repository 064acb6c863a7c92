package mistakes

import (
	"sync"
)

type Exporter struct {
	pool  sync.Pool
	write func(any)
}

func (e Exporter) Export() { // Exporter has a sync.Pool field
	buf := e.pool.Get()
	defer e.pool.Put(buf)
	e.write(buf)
}
