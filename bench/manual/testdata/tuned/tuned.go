package pools

import "github.com/repool-go/repool"

// b := pool.Get(n); defer pool.Put(b)
var pool = repool.Slices[byte]{Budget: repool.NewBudget(8 << 20)}
