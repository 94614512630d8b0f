package target

import "context"

// SPIRLoader is what an OpenCL target adds to run SPIR 1.2 binaries beside their sources.
type SPIRLoader interface {
	// Lists reports whether the device lists an extension, by the vendor's name for it.
	Lists(extension string) bool
	// Has3DImages reports whether the device has images of three dimensions.
	Has3DImages() bool
	// BuildSource compiles OpenCL C, and keeps its argument information.
	BuildSource(ctx context.Context, text []byte) (DescribedProgram, error)
	// BuildSPIR does the same for a SPIR binary.
	BuildSPIR(ctx context.Context, bitcode []byte) (DescribedProgram, error)
}

// SPIRLoaderOf returns the SPIRLoader of a target, or of the one that its Unwrap method returns.
func SPIRLoaderOf(t Target) (SPIRLoader, bool) {
	if wrapper, ok := t.(interface{ Unwrap() Target }); ok {
		return SPIRLoaderOf(wrapper.Unwrap())
	}
	loader, ok := t.(SPIRLoader)
	return loader, ok
}

// DescribedProgram is a Program that knows what its entry points take.
type DescribedProgram interface {
	Program
	Signature(entry string) (Signature, error)
}

// Signature is what a driver says about an entry point.
type Signature struct {
	Params []Param
	// GroupSize is the shape that reqd_work_group_size demands, or nil.
	GroupSize []int
}

// Param is a parameter's argument information.
type Param struct {
	Name string
	// Type is spelled as the driver spells it, such as "uint4*".
	Type  string
	Space AddressSpace
	// Written marks a write_only image.
	Written bool
}

// AddressSpace is where a parameter points to.
type AddressSpace string

// The address spaces. A parameter that is passed by value is private.
const (
	SpaceGlobal   AddressSpace = "global"
	SpaceLocal    AddressSpace = "local"
	SpaceConstant AddressSpace = "constant"
	SpacePrivate  AddressSpace = "private"
)
