package judge

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/bitexact/bitexact/internal/target"
)

// Buffer is device memory between two guards. It may be filled again and again.
//
// Each buffer's guards hold other bytes, so a kernel that copies or combines what lies
// past its operands into what lies past its output does not leave that guard as it was.
type Buffer struct {
	// Name is what messages call it. It also chooses the guards' bytes.
	Name string

	memory target.Buffer
	size   int
	// guards is the front guard, then the back one.
	guards []byte
}

// front is the size of the guard before the contents, and the least size of that behind them.
const front = target.Alignment

// Reserve makes room for size bytes, and for a guard of at least back bytes after them.
func (b *Buffer) Reserve(on target.Target, size, back int) (err error) {
	if need := front + max(back, front); len(b.guards) < need {
		b.guards = noise(b.Name, need)
	} else {
		b.guards = b.guards[:need:cap(b.guards)]
	}
	if need := size + len(b.guards); b.memory == nil || len(b.memory.Bytes()) < need {
		if err = b.Free(); err == nil {
			b.memory, err = on.Alloc(need)
		}
	}
	return err
}

// noise returns bytes that depend on a name alone. None is 0x00 or 0xff, the likeliest strays.
func noise(name string, n int) []byte {
	all := make([]byte, n)
	_, _ = rand.NewChaCha8(sha256.Sum256([]byte(name))).Read(all) // it never fails
	for i, b := range all {
		all[i] = 1 + b%254
	}
	return all
}

// Free gives the memory back.
func (b *Buffer) Free() error {
	memory := b.memory
	if b.memory = nil; memory == nil {
		return nil
	}
	return memory.Free()
}

// Set writes the contents and the guards on the host.
func (b *Buffer) Set(contents []byte) {
	all := b.memory.Bytes()
	copy(all, b.guards[:front])
	b.size = copy(all[front:], contents)
	copy(all[front+b.size:], b.guards[front:])
}

// Beyond returns the back guard, which Set will write. The caller may change it.
func (b *Buffer) Beyond() []byte { return b.guards[front:] }

// Bytes returns the contents on the host.
func (b *Buffer) Bytes() []byte { return b.memory.Bytes()[front:][:b.size] }

// Pointer returns the argument that passes the contents.
func (b *Buffer) Pointer() target.Pointer {
	return target.Pointer{Buffer: b.memory, Offset: front, Size: b.size}
}

// Upload queues a copy of the contents and the guards to the device.
func (b *Buffer) Upload() error { return b.memory.Upload(0, b.size+len(b.guards)) }

// Download queues a copy of them back.
func (b *Buffer) Download() error { return b.memory.Download(0, b.size+len(b.guards)) }

// Damage describes the changed guard byte that is nearest to the contents, if there is one.
func (b *Buffer) Damage() string {
	all := b.memory.Bytes()
	if back := all[front+b.size:][:len(b.Beyond())]; !bytes.Equal(back, b.Beyond()) {
		i := 0
		for back[i] == b.Beyond()[i] {
			i++
		}
		return fmt.Sprintf("wrote past the end of %s, at byte %d of %d", b.Name, b.size+i, b.size)
	}
	if !bytes.Equal(all[:front], b.guards[:front]) {
		i := front - 1
		for all[i] == b.guards[i] {
			i--
		}
		return fmt.Sprintf("wrote before the start of %s, at byte %d", b.Name, i-front)
	}
	return ""
}

// Buffers is the memory of one launch.
type Buffers []*Buffer

// Launch uploads the buffers, runs a kernel, downloads them and waits for all that.
func (all Buffers) Launch(ctx context.Context, on target.Target, p target.Program, l target.Launch) (err error) {
	for _, b := range all {
		err = errors.Join(err, b.Upload())
	}
	if err == nil {
		err = p.Launch(ctx, l)
	}
	for i := 0; err == nil && i < len(all); i++ {
		err = all[i].Download()
	}
	// Queued work may still use the buffers after an error, which is the one to report.
	return cmp.Or(err, on.Wait(ctx))
}

// Add appends a buffer that holds the contents, and returns it.
func (all *Buffers) Add(on target.Target, name string, contents []byte) (*Buffer, error) {
	b := &Buffer{Name: name}
	if err := b.Reserve(on, len(contents), 0); err != nil {
		return nil, err
	}
	b.Set(contents)
	*all = append(*all, b)
	return b, nil
}

// Free gives the memory back.
func (all Buffers) Free() (err error) {
	for _, b := range all {
		err = errors.Join(err, b.Free())
	}
	return err
}
