//go:build go1.26

package codec

import "reflect"

// A Size finds the bytes that a standard encoder or decoder holds. That differs
// with the level and the version of Go, so it is measured.
type Size struct {
	bytes int
	asked uint
}

// Of returns the size of the same v each time. Some of v's parts are made at their
// first use, so it measures again, but ever less often. v must have forgotten its user.
func (s *Size) Of(v any) int {
	if s.asked++; s.asked&(s.asked-1) == 0 {
		s.bytes = reachable(reflect.ValueOf(v), map[uintptr]bool{})
	}
	return s.bytes
}

// reachable returns the bytes that v points to, directly or not, and that are not
// yet in seen.
func reachable(v reflect.Value, seen map[uintptr]bool) (bytes int) {
	switch v.Kind() {
	case reflect.Interface:
		return reachable(v.Elem(), seen)
	case reflect.Struct:
		for i := range v.NumField() {
			bytes += reachable(v.Field(i), seen)
		}
	case reflect.Pointer:
		if !v.IsNil() && !seen[v.Pointer()] {
			seen[v.Pointer()] = true
			bytes = int(v.Type().Elem().Size()) + reachable(v.Elem(), seen)
		}
	case reflect.Slice:
		if !seen[v.Pointer()] {
			seen[v.Pointer()] = true
			bytes = v.Cap() * int(v.Type().Elem().Size())
		}
	case reflect.Array:
		if v.Type().Elem().Kind() == reflect.Slice { // the large arrays hold only numbers
			for i := range v.Len() {
				bytes += reachable(v.Index(i), seen)
			}
		}
	}
	return bytes
}
