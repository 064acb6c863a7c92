package main

// An order is about 1.2 KB of JSON.
type order struct {
	ID    string   `json:"id"`
	Lines [14]line `json:"lines"`
}

type line struct {
	Order    string `json:"order"`
	Number   int    `json:"number"`
	Name     string `json:"name"`
	Quantity int    `json:"quantity"`
	Cents    int    `json:"cents"`
}

// findOrder repeats id on every line, so that no part of one reply can pass for
// part of another.
func findOrder(id string) *order {
	o := &order{ID: id}
	for i := range o.Lines {
		o.Lines[i] = line{id, 1 + i, "Stainless hinge, 75 mm", 1 + i%3, 1250 + 5*i}
	}
	return o
}
