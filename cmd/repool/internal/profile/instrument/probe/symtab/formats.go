package symtab

import "iter"

func (f *file) elf() iter.Seq[symbol] {
	const symbolTable, object = 2, 1
	word := 4 * f.int(4, 1) // the class is 1 or 2
	f.bigEndian = f.int(5, 1) == 2
	sections, sectionSize, count := f.int(24+2*word, word), f.int(34+3*word, 2), f.int(36+3*word, 2)

	var start, size, names int64
	for i := range count {
		if at := sections + i*sectionSize; f.int(at+4, 4) == symbolTable {
			start, size = f.int(at+8+2*word, word), f.int(at+8+3*word, word)
			names = f.int(sections+f.int(at+8+4*word, 4)*sectionSize+8+2*word, word)
		}
	}
	info := int64(4)
	if word == 4 {
		info = 12
	}
	return func(yield func(symbol) bool) {
		for at := start; at < start+size; at += 8 + 2*word {
			name := names + f.int(at, 4)
			s := symbol{f.uint(at+word, word), f.uint(at+2*word, word), name}
			if f.int(at+info, 1)&15 == object && !yield(s) {
				return
			}
		}
	}
}

func (f *file) machO() iter.Seq[symbol] {
	const symbolTable, entrySize, debugging = 2, 16, 0xe0
	f.prefix = "_"

	var start, count, names int64
	at := int64(32)
	for range f.int(16, 4) {
		if f.int(at, 4) == symbolTable {
			start, count, names = f.int(at+8, 4), f.int(at+12, 4), f.int(at+16, 4)
			break
		}
		at += f.int(at+4, 4)
	}
	return func(yield func(symbol) bool) {
		for at := start; at < start+count*entrySize; at += entrySize {
			s := symbol{name: names + f.int(at, 4), address: f.uint(at+8, 8)}
			if f.int(at+4, 1)&debugging == 0 && !yield(s) {
				return
			}
		}
	}
}

func (f *file) pe() iter.Seq[symbol] {
	const entrySize, sectionSize = 18, 40
	header := f.int(0x3c, 4) + 4
	start, count := f.int(header+8, 4), f.int(header+12, 4)
	names, table := start+count*entrySize, header+20+f.int(header+16, 2)

	sections := make([]uint64, f.int(header+2, 2))
	for i := range sections {
		sections[i] = f.uint(table+int64(i)*sectionSize+12, 4)
	}
	return func(yield func(symbol) bool) {
		for at := start; at < names; at += entrySize * (1 + f.int(at+17, 1)) {
			s := symbol{name: at} // a short name is in the entry itself
			if f.int(at, 4) == 0 {
				s.name = names + f.int(at+4, 4)
			}
			if i := f.uint(at+12, 2) - 1; i < uint64(len(sections)) {
				if s.address = sections[i] + f.uint(at+8, 4); !yield(s) {
					return
				}
			}
		}
	}
}
