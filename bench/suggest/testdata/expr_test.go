package expr_test

import (
	"testing"

	"github.com/expr-lang/expr"
)

// A rule is compiled, and then run on ten requests.
func BenchmarkOrdinaryUse(b *testing.B) {
	env := map[string]any{"country": "DE", "age": 34, "tags": []string{"new", "mobile", "trial"}, "prices": []int{5, 120, 33, 71, 250, 18}}
	for i := 0; i < b.N; i++ {
		program, err := expr.Compile(`country in ["DE", "FR", "IT"] && age >= 18 && "mobile" in tags && len(filter(prices, # > 50)) > 1`, expr.Env(env))
		if err != nil {
			b.Fatal(err)
		}
		for j := 0; j < 10; j++ {
			if out, err := expr.Run(program, env); err != nil || out != true {
				b.Fatal(out, err)
			}
		}
	}
}
