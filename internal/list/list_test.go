//go:build go1.26

package list

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAgainstASlice(t *testing.T) {
	type member struct{ link Link[member] }
	var r List[member]
	var want []*member
	members, random := make([]member, 5), rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		m := &members[random.IntN(len(members))]
		switch op := random.IntN(3); {
		case op == 0 && !slices.Contains(want, m):
			r.Add(&m.link, m)
			want = append(want, m)
		case op == 1:
			r.Remove(&m.link)
			want = slices.DeleteFunc(want, func(other *member) bool { return other == m })
		default:
			r.Rotate()
			if len(want) > 0 {
				want = append(want[1:], want[0])
			}
		}
		if !slices.Equal(r.Members(), want) || r.Len() != len(want) || r.First() != append(want, nil)[0] {
			t.Fatalf("got %v, want %v", r.Members(), want)
		}
	}
}
