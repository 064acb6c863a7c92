package gqlparser_test

import (
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// A query is parsed, and validated against a schema.
func BenchmarkOrdinaryUse(b *testing.B) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `type Query { user(id: ID!): User }
type User { id: ID! name: String friends(first: Int): [User!]! posts(tag: String): [Post!]! }
type Post { id: ID! title: String body: String author: User }`})
	const query = `query Profile($id: ID!, $n: Int = 10) { user(id: $id) { ...who friends(first: $n) { ...who posts(tag: "go") { id title author { ...who } } } } }
fragment who on User { id name }`
	for i := 0; i < b.N; i++ {
		if _, errs := gqlparser.LoadQuery(schema, query); errs != nil {
			b.Fatal(errs)
		}
	}
}
