package spirv

import "encoding/binary"

// StoreConstant returns a module of SPIR-V 1.0 with one kernel, which stores a uint through its only parameter.
func StoreConstant(entry string, value uint32, addressBits int) []byte {
	const (
		opTypeVoid, opTypeInt, opTypePointer, opTypeFunction        = 19, 21, 32, 33
		opConstant, opFunctionParameter, opStore, opLabel, opReturn = 43, 55, 62, 248, 253

		addresses, kernels = 4, 6 // capabilities
		crossWorkgroup     = 5    // a storage class
	)
	const (
		void = iota + 1
		integer
		pointer
		signature
		constant
		kernel
		out
		start
		bound
	)
	name := make([]uint32, len(entry)/4+1)
	_, _ = binary.Decode([]byte(entry+"\x00\x00\x00\x00"), binary.LittleEndian, name) // there are enough bytes
	words := []uint32{magic, 1 << 16, 0, bound, 0}
	for _, instruction := range [][]uint32{
		{opCapability, addresses},
		{opCapability, kernels},
		{opMemoryModel, uint32(addressBits / 32), openCLMemory},
		append([]uint32{opEntryPoint, kernelModel, kernel}, name...),
		{opTypeVoid, void},
		{opTypeInt, integer, 32, 0},
		{opTypePointer, pointer, crossWorkgroup, integer},
		{opTypeFunction, signature, void, pointer},
		{opConstant, integer, constant, value},
		{opFunction, void, kernel, 0, signature},
		{opFunctionParameter, pointer, out},
		{opLabel, start},
		{opStore, out, constant},
		{opReturn},
		{opFunctionEnd},
	} {
		instruction[0] |= uint32(len(instruction)) << 16
		words = append(words, instruction...)
	}
	module, _ := binary.Append(nil, binary.LittleEndian, words) // words have a fixed size
	return module
}
