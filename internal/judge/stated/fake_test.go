package stated_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// fake is a target whose one kernel is a Go function. Its memory is apart from the
// host's, so a missing upload or download shows.
type fake struct {
	target.Target
	target.Program
	device       target.Device
	kernel       func(launch)
	fault        error
	live, rounds int
}

type buffer struct {
	owner        *fake
	host, device []byte
}

func (f *fake) Device() target.Device      { return f.device }
func (f *fake) Wait(context.Context) error { return f.fault }
func (f *fake) Close() error               { return nil }

func (*fake) Describe(string) target.Description { return target.Description{} }

func (f *fake) Alloc(size int) (target.Buffer, error) {
	f.live++
	return &buffer{f, make([]byte, size), make([]byte, size)}, nil
}

func (f *fake) Launch(_ context.Context, l target.Launch) error {
	f.rounds++
	f.kernel(launch{l})
	return nil
}

func (b *buffer) Bytes() []byte            { return b.host }
func (b *buffer) Upload(at, n int) error   { copy(b.device[at:at+n], b.host[at:]); return nil }
func (b *buffer) Download(at, n int) error { copy(b.host[at:at+n], b.device[at:]); return nil }
func (b *buffer) Free() error              { b.owner.live--; return nil }

type launch struct{ target.Launch }

// words returns a buffer argument, with extra elements of its guards on each side.
func (l launch) words(arg, extra int) []uint32 {
	p := l.Args[arg].(target.Pointer)
	return num.View[uint32](p.Buffer.(*buffer).device[p.Offset-4*extra : p.Offset+p.Size+4*extra])
}

func parse(text string) (*stated.Case, error) {
	c := new(stated.Case)
	if err := json.Unmarshal([]byte(text), c); err != nil {
		return nil, err
	}
	return c, c.Validate()
}

func mustParse(t *testing.T, text string) *stated.Case {
	t.Helper()
	c, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// run runs a case on a Go kernel, whose program may be wrapped to give it more methods.
func run(t *testing.T, c *stated.Case, kernel func(launch), wrap ...func(*fake) target.Program) result.Result {
	t.Helper()
	f := &fake{kernel: kernel}
	k := stated.Kernel{Target: f, Program: f, Entry: "k"}
	for _, w := range wrap {
		k.Program = w(f)
	}
	r, err := c.Run(t.Context(), k, 7)
	if err != nil || f.live != 0 {
		t.Fatalf("error %v, with %d buffers not freed", err, f.live)
	}
	return r
}
