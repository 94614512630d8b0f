package judge

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/target"
)

// farDevice has memory of its own, and counts the uploads to it.
type farDevice struct {
	target.Target
	uploads int
}

type farMemory struct {
	on           *farDevice
	host, device []byte
}

func (d *farDevice) Alloc(size int) (target.Buffer, error) {
	return &farMemory{d, make([]byte, size), make([]byte, size)}, nil
}

func (*farDevice) Wait(context.Context) error { return nil }

func (m *farMemory) Bytes() []byte { return m.host }
func (m *farMemory) Free() error   { return nil }

func (m *farMemory) Upload(at, size int) error {
	m.on.uploads++
	copy(m.device[at:at+size], m.host[at:])
	return nil
}

func (m *farMemory) Download(at, size int) error {
	copy(m.host[at:at+size], m.device[at:])
	return nil
}

// storing is a kernel that stores a zero at some offsets from each pointer, and then returns an error.
type storing struct {
	target.Program
	offsets [][]int
	err     error
}

func (k storing) Launch(_ context.Context, l target.Launch) error {
	for i, offsets := range k.offsets {
		p := l.Args[i].(target.Pointer)
		for _, offset := range offsets {
			p.Buffer.(*farMemory).device[p.Offset+offset] = 0
		}
	}
	return k.err
}

func TestALaunchFindsEachStrayWrite(t *testing.T) {
	l := Launch{Args: []Arg{{Name: "out", Data: []byte{1, 2}}, {Name: "a", Data: []byte{3, 4}, ReadOnly: true}}}
	for _, c := range []struct {
		out, a   []int
		stray    string
		overruns int
	}{
		{out: []int{1}},
		{out: []int{1}, a: []int{0}, stray: "wrote to a"},
		{out: []int{1, 2}, a: []int{-1}, stray: "wrote past the end of out, at byte 2 of 2", overruns: 2},
	} {
		left, err := l.Run(t.Context(), new(farDevice), storing{offsets: [][]int{c.out, c.a}})
		testenv.Must(t, err)
		if left.Stray != c.stray || len(left.Overruns) != c.overruns || !slices.Equal(left.Arrays[0], []byte{1, 0}) {
			t.Errorf("%+v leaves %+v", c, left)
		}
	}
}

func TestAnInputIsUploadedOnceUnlessALaunchFails(t *testing.T) {
	on := new(farDevice)
	var all Buffers
	out, err := all.Add(on, "out", []byte{1}, 0)
	testenv.Must(t, err)
	in, err := all.Add(on, "a", []byte{2}, 0)
	testenv.Must(t, err)
	in.SetInput([]byte{2})
	stopped := storing{offsets: [][]int{nil, {0}}, err: errors.New("stopped")}
	for i, c := range []struct {
		kernel  storing
		uploads int
	}{{uploads: 2}, {uploads: 1}, {stopped, 1}, {uploads: 2}} {
		on.uploads = 0
		out.Set([]byte{1})
		err := all.Launch(t.Context(), on, c.kernel, target.Launch{Args: []target.Arg{out.Pointer(), in.Pointer()}})
		// The next kernel is not blamed for what the stopped one did to the input.
		if !errors.Is(err, c.kernel.err) || on.uploads != c.uploads || all.Stray() != "" {
			t.Errorf("launch %d: %v, after %d uploads, with %q", i, err, on.uploads, all.Stray())
		}
	}
}
