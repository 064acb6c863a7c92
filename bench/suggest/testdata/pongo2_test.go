package pongo2_test

import (
	"fmt"
	"testing"

	"github.com/flosch/pongo2/v6"
)

// A page with a table of 50 rows is rendered.
func BenchmarkOrdinaryUse(b *testing.B) {
	page := pongo2.Must(pongo2.FromString(`<h1>{{ title|upper }}</h1><table>{% for u in users %}
<tr class="{% if forloop.First %}first{% endif %}"><td>{{ u.name }}</td><td>{{ u.note|truncatechars:30 }}</td></tr>{% endfor %}</table>`))
	var users []map[string]string
	for i := 0; i < 50; i++ {
		users = append(users, map[string]string{"name": fmt.Sprint("user ", i), "note": "likes <b>bold</b> text & long notes, which are cut"})
	}
	for i := 0; i < b.N; i++ {
		if _, err := page.Execute(pongo2.Context{"title": "users", "users": users}); err != nil {
			b.Fatal(err)
		}
	}
}
