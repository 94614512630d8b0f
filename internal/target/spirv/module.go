// Package spirv reads what a SPIR-V module declares, and says whether an OpenCL device must take it.
package spirv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Module is a whole module of OpenCL kernels. Parse does not validate its code.
type Module struct {
	// Binary is the module in the host's byte order, which is how a driver takes it.
	Binary []byte
	// Version is 100*major + 10*minor.
	Version      int
	AddressBits  int
	Capabilities []Capability
	// Extensions holds the names of its SPIR-V extensions and of its extended instruction sets.
	Extensions []string
	Entries    []string
	// Imports names the functions that it calls and does not define.
	Imports []string
	// Exports names the functions that other modules can call, and Called those of them that it calls itself.
	Exports, Called []string
}

// Functions lists the exports that are not its kernels, or their bodies as Clang names those.
func (m *Module) Functions() []string {
	entries := slices.Sorted(slices.Values(m.Entries))
	return slices.DeleteFunc(slices.Clone(m.Exports), func(name string) bool {
		_, isKernel := slices.BinarySearch(entries, strings.TrimPrefix(name, "__clang_ocl_kern_imp_"))
		return isKernel
	})
}

const (
	magic       = 0x07230203
	headerWords = 5

	opExtension     = 10
	opExtInstImport = 11
	opMemoryModel   = 14
	opEntryPoint    = 15
	opCapability    = 17
	opFunction      = 54
	opFunctionEnd   = 56
	opFunctionCall  = 57
	opDecorate      = 71

	kernelModel       = 6
	openCLMemory      = 2
	linkageDecoration = 41
	importLinkage     = 1
)

// fewestOperands holds how many words each instruction that Parse reads has after its first.
var fewestOperands = map[uint32]int{
	opExtension: 1, opExtInstImport: 2, opMemoryModel: 2, opEntryPoint: 3, opCapability: 1, opFunction: 4,
	opFunctionCall: 3, opDecorate: 2,
}

var errShader = errors.New(
	"it is a shader module, as for Vulkan, and an OpenCL device takes only kernels: compile with clang " +
		"--target=spirv64")

// Parse reads a module in either byte order.
func Parse(data []byte) (*Module, error) {
	words, err := wordsOf(data)
	if err != nil {
		return nil, err
	}
	r := reader{defined: map[uint32]bool{}, imported: map[uint32]string{}, exported: map[uint32]string{}}
	r.Version = 100*int(words[1]>>16&0xFF) + 10*int(words[1]>>8&0xFF)
	for at := headerWords; at < len(words); {
		opcode, size := words[at]&0xFFFF, int(words[at]>>16)
		if size <= fewestOperands[opcode] {
			return nil, fmt.Errorf("it is damaged: the instruction at byte %d is too short", 4*at)
		}
		if at+size > len(words) {
			return nil, fmt.Errorf("it is truncated within the instruction at byte %d", 4*at)
		}
		if err := r.read(opcode, words[at+1:at+size]); err != nil {
			return nil, err
		}
		at += size
	}
	if r.AddressBits == 0 || r.inFunction ||
		slices.ContainsFunc(r.used, func(id uint32) bool { return !r.defined[id] }) {
		return nil, errors.New("it is truncated: its memory model or one of its functions is missing")
	}
	for _, id := range r.used {
		if name, ok := r.exported[id]; ok {
			r.Called = append(r.Called, name)
		}
	}
	r.Binary, _ = binary.Append(nil, binary.NativeEndian, words) // words have a fixed size
	return &r.Module, nil
}

func wordsOf(data []byte) ([]uint32, error) {
	words := make([]uint32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, words) // there are enough bytes
	if len(words) > 0 && bits.ReverseBytes32(words[0]) == magic {
		_, _ = binary.Decode(data, binary.BigEndian, words)
	}
	switch {
	case len(words) > 0 && words[0] == magic:
	case len(data) == 0:
		return nil, errors.New("it is empty")
	case bytes.HasPrefix(data, []byte("BC\xC0\xDE")):
		return nil, errors.New("it is LLVM bitcode, which llvm-spirv turns into SPIR-V")
	case bytes.Contains(data, []byte("OpCapability")):
		return nil, errors.New("it is assembly text, which spirv-as turns into a binary")
	default:
		return nil, errors.New("it does not start with SPIR-V's magic number")
	}
	if len(data)%4 != 0 || len(words) < headerWords {
		return nil, fmt.Errorf("it is truncated, or was copied as text: %d bytes are no whole module", len(data))
	}
	return words, nil
}

// reader gathers a module, and the ids of its functions.
type reader struct {
	Module
	used               []uint32
	defined            map[uint32]bool
	imported, exported map[uint32]string
	inFunction         bool
}

func (r *reader) read(opcode uint32, operands []uint32) error {
	switch opcode {
	case opCapability:
		r.Capabilities = append(r.Capabilities, Capability(operands[0]))
	case opExtension:
		r.Extensions = append(r.Extensions, Text(operands))
	case opExtInstImport:
		r.Extensions = append(r.Extensions, Text(operands[1:]))
	case opMemoryModel:
		r.AddressBits = map[uint32]int{1: 32, 2: 64}[operands[0]]
		if r.AddressBits == 0 || operands[1] != openCLMemory {
			return errShader
		}
	case opEntryPoint:
		name := Text(operands[2:])
		if operands[0] != kernelModel {
			return errShader
		} else if name == "" {
			return errors.New("it is damaged: an entry point has no name")
		}
		r.Entries, r.used = append(r.Entries, name), append(r.used, operands[1])
	case opDecorate:
		if operands[1] == linkageDecoration && operands[len(operands)-1] == importLinkage {
			r.imported[operands[0]] = Text(operands[2:])
		} else if operands[1] == linkageDecoration {
			r.exported[operands[0]] = Text(operands[2:])
		}
	case opFunction:
		r.defined[operands[1]], r.inFunction = true, true
		if name, ok := r.imported[operands[1]]; ok {
			r.Imports = append(r.Imports, name)
		} else if name, ok := r.exported[operands[1]]; ok {
			r.Exports = append(r.Exports, name)
		}
	case opFunctionCall:
		r.used = append(r.used, operands[2])
	case opFunctionEnd:
		r.inFunction = false
	}
	return nil
}

// Text reads a literal string, whose first character is a word's lowest byte.
func Text(words []uint32) string {
	packed, _ := binary.Append(nil, binary.LittleEndian, words)
	name, _, _ := bytes.Cut(packed, []byte{0})
	return string(name)
}
