package spirv

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func instruction(opcode uint32, operands ...any) (words []uint32) {
	for _, operand := range operands {
		if name, ok := operand.(string); ok {
			for word := range slices.Chunk(append([]byte(name), make([]byte, 4-len(name)%4)...), 4) {
				words = append(words, binary.LittleEndian.Uint32(word))
			}
		} else {
			words = append(words, uint32(operand.(int)))
		}
	}
	return slices.Insert(words, 0, uint32(len(words)+1)<<16|opcode)
}

// sample is a module of version 1.2 in which the entry point k calls a function that comes after it, and that calls an
// imported one.
func sample(order binary.ByteOrder, addressing, memory, model int) []byte {
	end := instruction(opFunctionEnd)
	data, _ := binary.Append(nil, order, slices.Concat(
		[]uint32{magic, 0x10200, 0, 20, 0}, instruction(opCapability, 6), instruction(opCapability, 10),
		instruction(opExtension, "SPV_KHR_bit_instructions"), instruction(opExtInstImport, 1, "OpenCL.std"),
		instruction(opMemoryModel, addressing, memory), instruction(opEntryPoint, model, 2, "clz_uint", 9),
		instruction(opDecorate, 4, linkageDecoration, "elsewhere", importLinkage),
		instruction(opDecorate, 3, linkageDecoration, "helper", 0),
		instruction(opFunction, 5, 4, 0, 6), end,
		instruction(opFunction, 5, 2, 0, 6), instruction(opFunctionCall, 5, 7, 3), end,
		instruction(opFunction, 5, 3, 0, 6), instruction(opFunctionCall, 5, 8, 4), end,
	))
	return data
}

var whole = sample(binary.LittleEndian, 2, openCLMemory, kernelModel)

func TestParseReadsEitherByteOrder(t *testing.T) {
	want := &Module{
		Binary: sample(binary.NativeEndian, 2, openCLMemory, kernelModel), Version: 120, AddressBits: 64,
		Capabilities: []Capability{6, 10},
		Extensions:   []string{"SPV_KHR_bit_instructions", "OpenCL.std"}, Entries: []string{"clz_uint"},
		Imports: []string{"elsewhere"},
		Exports: []string{"helper"}, Called: []string{"helper"},
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if got, err := Parse(sample(order, 2, openCLMemory, kernelModel)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v gives %+v, %v", order, got, err)
		}
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for _, c := range []struct{ data, want string }{
		{"", "empty"},
		{"; SPIR-V\nOpCapability Kernel\n", "spirv-as"},
		{"BC\xC0\xDE1234", "llvm-spirv"},
		{"kernel void k() {}", "magic number"},
		{string(whole) + "\n", "copied as text"},
		{string(whole) + "\x00\x00\x00\x00", "too short"},
		{string(sample(binary.LittleEndian, 0, 1, 5)), "Vulkan"},
		{string(sample(binary.BigEndian, 2, openCLMemory, 5)), "Vulkan"},
		{string(bytes.Replace(whole, []byte("clz_"), make([]byte, 4), 1)), "no name"},
	} {
		if _, err := Parse([]byte(c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q gives %v, want %q", c.data, err, c.want)
		}
	}
	for size := 4; size < len(whole); size++ {
		if m, err := Parse(whole[:size]); err == nil && m.Entries != nil ||
			err != nil && !strings.Contains(err.Error(), "truncated") {
			t.Errorf("the first %d bytes give %v", size, err)
		}
	}
}

func TestLacks(t *testing.T) {
	m, _ := Parse(whole)
	for want, change := range map[string]func(*Support){
		"":                         func(*Support) {},
		"version 1.2":              func(s *Support) { s.Versions = Versions("SPIR-V_1.1 SPIR_1.2 SPIR-V_1.0") },
		"64-bit addresses":         func(s *Support) { s.AddressBits = 32 },
		"SPV_KHR_bit_instructions": func(s *Support) { s.Features = s.Features[:1] },
		"the capability Float64":   func(s *Support) { s.Features = s.Features[1:] },
	} {
		s := Support{
			Versions: Versions("SPIR-V_1.2 SPIR-V_1.0"), AddressBits: 64,
			Features: []string{"cl_khr_fp64", "cl_khr_extended_bit_ops"},
		}
		if change(&s); s.Lacks(m) != want {
			t.Errorf("%+v lacks %q, want %q", s, s.Lacks(m), want)
		}
	}
	listed := Support{
		Versions: []int{140}, AddressBits: 64, Capabilities: []Capability{10},
		Extensions: []string{"SPV_KHR_bit_instructions"},
	}
	if got, none := listed.Lacks(m), (Support{}).Lacks(m); got != "" || none == "" {
		t.Errorf("a device that lists it all lacks %q, and one without SPIR-V %q", got, none)
	}
}

func TestDriverOptions(t *testing.T) {
	got := DriverOptions([]string{"-O0", "-cl-std=CL2.0", "-cl-denorms-are-zero", "-D", "X", "-cl-fast-relaxed-math"})
	if !slices.Equal(got, []string{"-cl-denorms-are-zero", "-cl-fast-relaxed-math"}) {
		t.Errorf("the driver gets %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(whole)
	f.Add(sample(binary.BigEndian, 1, openCLMemory, kernelModel))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := Parse(data); err == nil {
			if again, err := Parse(m.Binary); err != nil || !reflect.DeepEqual(again, m) {
				t.Errorf("%+v reads back as %+v, %v", m, again, err)
			}
		}
	})
}
