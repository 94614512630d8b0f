package native

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Pages is page-aligned memory outside the Go heap.
type Pages []byte

// AllocPages maps size bytes, which must be more than none.
func AllocPages(size int) (Pages, error) {
	pages, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, fmt.Errorf("mapping %d bytes: %w", size, err)
	}
	return pages, nil
}

// Free unmaps the pages.
func (p Pages) Free() error { return unix.Munmap(p) }

// CheckRange refuses a range that does not lie within a buffer, before native code sees it.
func CheckRange(buffer []byte, offset, size int) error {
	if offset < 0 || size < 0 || size > len(buffer)-offset {
		return fmt.Errorf("%d bytes at offset %d lie outside a buffer of %d", size, offset, len(buffer))
	}
	return nil
}

// InPlace is a target.Buffer that kernels use where it is, so that there is nothing to copy.
type InPlace []byte

// Bytes is the buffer itself.
func (b InPlace) Bytes() []byte { return b }

// Upload only checks the range.
func (b InPlace) Upload(offset, size int) error { return CheckRange(b, offset, size) }

// Download only checks the range.
func (b InPlace) Download(offset, size int) error { return CheckRange(b, offset, size) }
