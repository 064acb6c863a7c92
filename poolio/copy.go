//go:build go1.26

package poolio

import (
	"io"
	"os"
	"syscall"
)

// Copy is [io.Copy], with a pooled buffer. Like io.Copy, it leaves the work to src's
// WriteTo or dst's ReadFrom if there is one, and those may allocate. They get the
// same argument as from io.Copy.
func Copy(dst io.Writer, src io.Reader) (int64, error) {
	// A file has those methods so that the kernel can copy between two descriptors.
	// In any other case they call io.Copy with the file in a wrapper. Only package os
	// can make that, so a file keeps its method if the other end would see it.
	from, to := src, dst
	if _, takesOver := dst.(io.ReaderFrom); isFile(src) && !takesOver && !hasDescriptor(dst) {
		from = struct{ io.Reader }{src}
	}
	if from, ok := from.(io.WriterTo); ok {
		return from.WriteTo(dst)
	}
	if isFile(dst) && !hasDescriptor(src) {
		to = struct{ io.Writer }{dst}
	}
	if to, ok := to.(io.ReaderFrom); ok {
		return to.ReadFrom(src)
	}

	size := int64(32 << 10)
	if limited, ok := src.(*io.LimitedReader); ok {
		size = min(max(limited.N, 1), size)
	}
	block := blocks.Get(blockSize(int(size)))
	buf := block[:size:size]
	clear(buf) // src must not see an earlier user's bytes
	written, err := io.CopyBuffer(to, from, buf)
	if err == nil { // a Read or Write that failed or panicked may still hold the block
		blocks.Put(block)
	}
	return written, err
}

// CopyN is [io.CopyN], with a pooled buffer.
func CopyN(dst io.Writer, src io.Reader, n int64) (int64, error) {
	written, err := Copy(dst, io.LimitReader(src, n))
	switch {
	case written == n:
		err = nil
	case written < n && err == nil:
		err = io.EOF
	}
	return written, err
}

func isFile(end any) bool {
	file, _ := end.(*os.File)
	return file != nil
}

// hasDescriptor reports whether the kernel can reach a reader or writer by itself.
func hasDescriptor(end any) bool {
	if limited, ok := end.(*io.LimitedReader); ok {
		end = limited.R
	}
	_, ok := end.(syscall.Conn)
	return ok
}
