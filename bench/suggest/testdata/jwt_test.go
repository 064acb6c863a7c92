package jwt_test

import (
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

// A token with a few claims is signed with HS256, and then parsed and verified.
func BenchmarkOrdinaryUse(b *testing.B) {
	key := []byte("a key of thirty-two bytes, or so")
	for b.Loop() {
		claims := jwt.MapClaims{"sub": "customer-7919", "iss": "accounts", "exp": 4102444800, "scope": "read write"}
		signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(key)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := jwt.Parse(signed, func(*jwt.Token) (any, error) { return key, nil }); err != nil {
			b.Fatal(err)
		}
	}
}
