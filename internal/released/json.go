//go:build go1.26

package released

import (
	"cmp"
	"encoding"
	"reflect"
	"strings"
)

// JSONKeys lists the path and the kind of every value in the JSON of a T, such as
// ".pools[].gets number".
func JSONKeys[T any]() []string { return keysOf("", reflect.TypeFor[T]()) }

func keysOf(path string, t reflect.Type) (keys []string) {
	switch kind := t.Kind(); {
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return []string{path + " string"}
	case kind == reflect.Bool:
		return []string{path + " boolean"}
	case kind == reflect.Pointer:
		return keysOf(path, t.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		return keysOf(path+"[]", t.Elem())
	case kind == reflect.Map:
		return keysOf(path+".*", t.Elem())
	case kind != reflect.Struct:
		return []string{path + " number"}
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous && name == "":
			keys = append(keys, keysOf(path, field.Type)...)
		case field.IsExported() && name != "-":
			keys = append(keys, keysOf(path+"."+cmp.Or(name, field.Name), field.Type)...)
		}
	}
	return keys
}
