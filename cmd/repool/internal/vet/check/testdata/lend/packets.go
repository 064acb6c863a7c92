package lend

import "sync"

var packets = sync.Pool{New: func() any { return make([]byte, 1500) }}

func GetPacket() []byte       { return packets.Get().([]byte) }
func PutPacket(b []byte)      { packets.Put(b) }
func PutWholePacket(b []byte) { packets.Put(b[:cap(b)]) }

// A Bag is a store of another package.
type Bag struct{ entries map[string]any }

func (b *Bag) Set(key string, v any) { b.entries[key] = v }
func (b *Bag) Get(key string) any    { return b.entries[key] }
func (b *Bag) Clear()                { clear(b.entries) }
