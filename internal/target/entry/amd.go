package entry

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/bitexact/bitexact/internal/target"
)

// amdgpuMetadata is the type of the ELF note that describes a code object's kernels.
const amdgpuMetadata = 32

// OfCodeObject describes the kernels of an AMD code object, of version 3 or later.
func OfCodeObject(object []byte) (Table, error) {
	note, err := findNote(object, amdgpuMetadata)
	if err != nil {
		return nil, err
	}
	var metadata struct {
		Kernels []struct {
			Name     string `msgpack:".name"`
			Required []int  `msgpack:".reqd_workgroup_size"`
			Most     int    `msgpack:".max_flat_workgroup_size"`
			Args     []struct {
				Size int    `msgpack:".size"`
				Kind string `msgpack:".value_kind"`
			} `msgpack:".args"`
		} `msgpack:"amdhsa.kernels"`
	}
	if err := msgpack.Unmarshal(note, &metadata); err != nil {
		return nil, err
	}
	t := Table{}
	for _, k := range metadata.Kernels {
		var params []Param
		for _, arg := range k.Args {
			if arg.Kind == "by_value" {
				params = append(params, Param{Kind: Value, Size: arg.Size})
			} else if !strings.HasPrefix(arg.Kind, "hidden_") {
				params = append(params, Param{Kind: Pointer, Size: arg.Size})
			}
		}
		group := target.Require(k.Required...)
		if group.Required == nil {
			group = amdBounds(1, k.Most)
		}
		t[k.Name] = Entry{params, group}
	}
	return t, nil
}

// amdBounds returns what a kernel's bounds declare. HIP's compiler gives 1 and 1024 to a kernel that has none.
func amdBounds(least, most int) target.Group {
	if least == 1 && most == 1024 {
		return target.Group{}
	}
	return target.Group{Most: most}
}

func findNote(object []byte, kind uint32) ([]byte, error) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, err
	}
	var notes []byte
	if section := file.Section(".note"); section != nil {
		notes, err = section.Data()
		if err != nil {
			return nil, err
		}
	}
	padded := func(size uint32) int { return (int(size) + 3) &^ 3 }
	for {
		var header struct{ NameSize, Size, Kind uint32 }
		n, err := binary.Decode(notes, file.ByteOrder, &header)
		start := n + padded(header.NameSize)
		end := start + padded(header.Size)
		switch {
		case err != nil || end > len(notes):
			return nil, errors.New("it has no note that describes its kernels")
		case header.Kind == kind:
			return notes[start:][:header.Size], nil
		}
		notes = notes[end:]
	}
}
