package library

import "github.com/bitexact/bitexact/internal/target/spirv"

// readSPIRV lists a module's functions, none of which gets a kernel.
func (l *Library) readSPIRV() {
	module, err := spirv.Parse(l.src.Text)
	if err != nil {
		return // the survey of its kernels says so
	}
	for _, symbol := range module.Functions() {
		const why = "bitexact writes no kernel for a function in SPIR-V; run its source with --target clang+opencl"
		l.addUnfit(l.src.Name, symbol, why).demangled()
	}
	l.functions = append(l.functions, &Function{kernel: true, uses: module.Called})
}
