package generate

// Migrate has the kinds for repool migrate. No result depends on whether a pool kept a value.
var Migrate = []Kind{movedPool, observedPool, emptyPool}

const item = "type item_ struct{ owner string }"

// movedPool uses pools that are then sorted, deleted, copied or given another New.
func movedPool(c *Case) {
	field, pool := "pool sync.Pool", "pool."
	if c.IntN(3) == 0 {
		field, pool = "sync.Pool", ""
	}
	c.declare(item, "type worker_ struct {\nname string\n"+field+"\n}")
	c.do("all := make([]worker_, 3)", "for i, name := range []string{`c`, `a`, `b`} {", "all[i].name = name",
		"all[i]."+pool+"New = func() any { return &item_{name} }", c.pick("", "_ = all[i]."+pool+"Get().(*item_)"), "}")
	for range 1 + c.IntN(2) {
		c.do(c.pick("sort.Slice(all, func(i, j int) bool { return all[i].name < all[j].name })", "all = slices.Delete(all, 0, 1)", "slices.Reverse(all)",
			"all = append(all[:len(all):len(all)], all[0])", "all[0] = identity(all[len(all)-1])", "all[0]."+pool+"New = func() any { return &item_{`late`} }"))
	}
	c.do("var owners string", "for i := range all { owners += all[i]."+pool+"Get().(*item_).owner }", "return owners")
}

// observedPool looks at a struct that has a pool, through reflection.
func observedPool(c *Case) {
	name := c.pick("pool", "pool", "Pool")
	c.declare(item, "type format_ struct {\nWidth int\n"+name+" sync.Pool `json:\",omitzero\"`\n}",
		"func (f *format_) use() string {", "v, ok := f."+name+".Get().(*item_)", "if !ok { v = new(item_) }", "defer f."+name+".Put(v)", "return v.owner", "}")
	c.do("made := &format_{Width: "+c.pick("0", "8")+"}", "var zero format_", "zero.Width = made.Width",
		"seen := "+c.pick("0", "reflect.DeepEqual(made, &zero)", "reflect.ValueOf(made).Elem().IsZero()", "reflect.TypeOf(made).Elem().Size()", "fmt.Sprint(made)",
			"fmt.Sprint(json.Marshal(made))", "fmt.Sprint(json.Marshal(struct{ F format_ `json:\",omitzero\"` }{format_{}}))"),
		"return []any{seen, made.use()}")
}

// emptyPool tests what a pool gives when it has nothing, or when its New gives nil.
func emptyPool(c *Case) {
	c.declare(item, "var pool_ = sync.Pool{"+c.pick("", "New: func() any { return new(item_) }", "New: func() any { return nil }", "New: func() any { return (*item_)(nil) }")+"}",
		"func recycle_(v *item_) { pool_.Put(v) }")
	c.do(c.pick(
		"v, ok := pool_.Get().(*item_); return []any{v == nil, ok}",
		"return pool_.Get() == nil",
		"v := pool_.Get(); if v == nil && n > 3 { return `empty` }; return v.(*item_) == nil",
		"switch pool_.Get().(type) { case nil: return `nil`; case *item_: return `item` }; return `other`",
		"return fmt.Sprintf(`%T`, pool_.Get())",
		"return pool_.Get().(*item_) == nil"))
}
