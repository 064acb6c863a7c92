package jose_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/go-jose/go-jose/v4"
)

// A token of about 2 KB is compressed and encrypted, and then parsed and decrypted.
func BenchmarkOrdinaryUse(b *testing.B) {
	var claims []byte
	for i := range 40 {
		claims = fmt.Appendf(claims, `{"scope": "project/%d/read", "expires": %d},`, i*7919, 1700000000+i*i)
	}
	key := bytes.Repeat([]byte{7}, 32)
	encrypter, err := jose.NewEncrypter(jose.A256GCM, jose.Recipient{Algorithm: jose.DIRECT, Key: key}, &jose.EncrypterOptions{Compression: jose.DEFLATE})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		sealed, err := encrypter.Encrypt(claims)
		if err != nil {
			b.Fatal(err)
		}
		token, err := sealed.CompactSerialize()
		if err != nil {
			b.Fatal(err)
		}
		parsed, err := jose.ParseEncrypted(token, []jose.KeyAlgorithm{jose.DIRECT}, []jose.ContentEncryption{jose.A256GCM})
		if err != nil {
			b.Fatal(err)
		}
		if opened, err := parsed.Decrypt(key); err != nil || !bytes.Equal(opened, claims) {
			b.Fatal(err)
		}
	}
}
