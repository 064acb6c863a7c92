package unit

import "testing"

func TestFormat(t *testing.T) {
	tests := []struct {
		unit Unit
		v    float64
		want string
	}{
		{Nanoseconds, 0, "0 ns"},
		{Nanoseconds, 4.256, "4.26 ns"},
		{Nanoseconds, 999.7, "1 µs"},
		{Nanoseconds, 12_340_000, "12.3 ms"},
		{Nanoseconds, 7e12, "7,000 s"},
		{Bytes, 0.2, "0 B"},
		{Bytes, 1000, "1,000 B"},
		{Bytes, 1536, "1.5 KiB"},
		{Bytes, 128 << 20, "128 MiB"},
		{Bytes, -2048, "-2 KiB"},
		{Percent, 99.74, "99.7%"},
		{Times, 1969.2, "1,969×"},
		{Count, 1e6, "1,000,000"},
		{Count, -0.001, "0"},
	}
	for _, tt := range tests {
		if got := tt.unit.Format(tt.v); got != tt.want {
			t.Errorf("Format(%v) = %q, want %q", tt.v, got, tt.want)
		}
	}
}

func TestPlural(t *testing.T) {
	for want, got := range map[string]string{"1 dash": Plural(1, "dash"), "0 dashes": Plural(0, "dash"), "1,200 pools": Plural(1200, "pool")} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
