package generate

import "strings"

// Vet has a kind for each fix of repool vet. Each case has a pool bug that does not show, since
// nothing else takes from the pool meanwhile. So a right fix changes no result.
var Vet = []Kind{doublePut, useAfterPut, escapingAlias, escapingAlias, valueReceiver}

// pool declares a pool, a log, and functions that give a value back. It returns a call of one.
func (c *Case) pool() (put string) {
	c.declare("var pool_ = sync.Pool{New: func() any { return new([64]byte) }}", "var log_ int")
	c.declare("func giveTheArrayBackToThePoolThatItWasTakenFromEarlier_(a *[64]byte, count int) {",
		c.pick("", "", "log_ = log_*3 + count", "a[0] += byte(count)"), "pool_.Put(a)", "}")
	return c.pick("pool_.Put(a)", "giveTheArrayBackToThePoolThatItWasTakenFromEarlier_(a, 1)")
}

const get = "a := pool_.Get().(*[64]byte); *a = [64]byte{}; fill(a[:])"

func doublePut(c *Case) {
	put := c.pool()
	c.declare("func use_(n int) int {", get, "defer "+put, c.pick(put, strings.Replace(put, "1)", "2)", 1), "if n > 3 {\n"+put+"\nreturn log_\n}"), "return log_", "}")
	c.do("return use_(n) + log_")
}

func useAfterPut(c *Case) {
	put := c.pool()
	c.do(get, put, "return log_ + int(a[0])")
}

func escapingAlias(c *Case) {
	put := c.pool()
	later := c.pick("", "", "a[1]++", "fill(a[:])")
	switch head := "func answer_(h *holder, c chan []byte) []byte {"; c.IntN(3) {
	case 0:
		c.declare(head, get, "defer "+put, c.maybe(3, "defer func() { a[2]++ }()"), "return a[:10]", "}")
	case 1:
		c.declare(head, get, "defer "+put, "h.data = a[:10]", later, c.maybe(4, "h.data[3]++; log_ += int(a[3])"), "return nil", "}")
	default:
		c.declare(head, get, "c <- a[:10]", later, put, "return nil", "}")
	}
	passing, last := c.alias("out", 1)
	c.do("h, c := new(holder), make(chan []byte, 1)", "out := answer_(h, c)", "if len(c) > 0 { out = <-c }", "if h.data != nil { out = h.data }", passing,
		use(c.pick("return sum(OLD) + log_", "return sum(OLD) + log_", "return cap(OLD)", "return sum(OLD[:40])"), last))
}

func valueReceiver(c *Case) {
	c.declare("type shop_ struct {\npool sync.Pool\nPrices [2]int\n}", "func (s shop_) MarshalText() ([]byte, error) {", "s.pool.Put(s.pool.Get())",
		c.pick("", "for i := range s.Prices { s.Prices[i]++ }", "bump_(s.Prices[:])"), "return fmt.Append(nil, s.Prices), nil", "}", "func bump_(all []int) { all[0]++ }")
	c.do("s := new(shop_)", "s.MarshalText()", "text, _ := json.Marshal("+c.pick("s", "map[string]shop_{`a`: {}}")+")", "return string(text)")
}
