package yaml_test

import (
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// A manifest of 3 KB is read and written.
func BenchmarkOrdinaryUse(b *testing.B) {
	text := []byte("kind: Deployment\ncontainers:\n" + strings.Repeat("  - name: web\n    image: example.com/web:1.4\n    ports: [80, 443]\n    env:\n      MODE: production # or test\n      DEBUG: false\n", 20))
	for i := 0; i < b.N; i++ {
		var manifest map[string]interface{}
		err := yaml.Unmarshal(text, &manifest)
		if err == nil {
			_, err = yaml.Marshal(manifest)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
