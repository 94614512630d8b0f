package targets

import (
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/opencl"
)

var kinds = []Kind{
	{
		Name:      "opencl",
		Tests:     "an OpenCL driver: its compiler, its built-in functions and its device",
		selectors: byIndexOrName,
		open:      func(selector string) (target.Target, error) { return opencl.Open(selector) },
		count:     opencl.Count,
	},
}
