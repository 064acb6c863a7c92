package hcl_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/hcl"
)

// A configuration of 30 blocks is decoded.
func BenchmarkOrdinaryUse(b *testing.B) {
	var text string
	for i := 0; i < 30; i++ {
		text += fmt.Sprintf("# A service.\nservice \"web%d\" {\n  port = %d\n  hosts = [\"a.internal\", \"b.internal\"]\n  public = true\n}\n", i, 8000+i)
	}
	for i := 0; i < b.N; i++ {
		var config struct {
			Service []struct {
				Name   string `hcl:",key"`
				Port   int
				Hosts  []string
				Public bool
			}
		}
		if err := hcl.Decode(&config, text); err != nil || len(config.Service) == 0 {
			b.Fatal(err)
		}
	}
}
