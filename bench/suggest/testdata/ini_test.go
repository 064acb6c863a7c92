package ini_test

import (
	"fmt"
	"io/ioutil"
	"testing"

	"gopkg.in/ini.v1"
)

// A file of 20 sections is read, changed and written.
func BenchmarkOrdinaryUse(b *testing.B) {
	var text []byte
	for i := 0; i < 20; i++ {
		text = append(text, fmt.Sprintf("; A server.\n[server%d]\nhost = a.internal\nport = %d\npublic = true\npath = /var/lib/server\n\n", i, 8000+i)...)
	}
	for i := 0; i < b.N; i++ {
		file, err := ini.Load(text)
		if err == nil {
			file.Section("server3").Key("port").SetValue("9000")
			_, err = file.WriteTo(ioutil.Discard)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
