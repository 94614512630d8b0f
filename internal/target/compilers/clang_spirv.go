package compilers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/spirv"
)

// SPIRV compiles OpenCL C with Clang's front end and Khronos's translator, for one device.
type SPIRV struct {
	clang      Clang
	translator string
	// options are Clang's for every source. features and limits tell it and the translator what the device has.
	options, features, limits []string
	info                      target.Device
}

// OpenSPIRV finds Clang and the translator of the same release, to compile for a device with a version of OpenCL C.
func OpenSPIRV(device spirv.Support, openCLC int) (*SPIRV, error) {
	found, err := FindClang()
	if err != nil {
		return nil, err
	}
	c := &SPIRV{clang: found}
	c.translator, err = findTranslator(found)
	if err != nil {
		return nil, err
	}
	// The translator has no instructions for much of what LLVM's passes make, and they would do the driver's work.
	c.options = []string{
		map[int]string{32: "--target=spir", 64: "--target=spir64"}[device.AddressBits], "-O2",
		"-Xclang", "-disable-llvm-passes",
	}
	// Until it is told what the device has, Clang defines a macro for every extension that it knows.
	macros, err := found.Run(context.Background(), nil, c.options[0], "-cl-std=CL3.0", "-x", "cl", "-E", "-dM", "-")
	if err != nil {
		return nil, fmt.Errorf("%v cannot compile OpenCL C for SPIR-V: %w", found, err)
	}
	knows := func(feature string) bool { return bytes.Contains(macros, []byte("#define "+feature+" ")) }
	shared := slices.DeleteFunc(slices.Clone(device.Features), func(feature string) bool { return !knows(feature) })
	c.features = []string{"-Xclang", "-cl-ext=" + strings.Join(append([]string{"-all"}, shared...), ",+")}
	if name := ext.InOpenCL[ext.BitOps]; slices.Contains(shared, name) { // Clang defines it only from OpenCL C 2.0
		c.features = append(c.features, "-D"+name+"=1")
	}

	c.limits = []string{"--spirv-max-version=" + spirv.VersionName(min(slices.Max(append(device.Versions, 100)), 150))}
	_, extensions := device.Implied()
	for _, name := range extensions {
		if strings.HasPrefix(name, "SPV_") {
			c.limits = append(c.limits, "--spirv-ext=+"+name)
		}
	}

	c.info = target.Device{
		Compiler: fmt.Sprintf("%v with the SPIR-V translator (%s)", found, c.translator),
		Files:    []string{found.Path, c.translator},
		Options:  strings.Join(c.options, " "),
		Dialects: []dialect.Dialect{dialect.OpenCL}, OpenCLC: min(openCLC, 300), SPIRVRules: true,
	}
	for _, name := range ext.All {
		if feature := ext.InOpenCL[name]; feature != "" {
			c.info.Extensions = append(c.info.Extensions,
				target.Extension{Name: name, Present: knows(feature), VendorName: feature})
		}
	}
	return c, nil
}

// findTranslator looks on PATH, beside Clang and in CONDA_PREFIX, first for the name that has Clang's release.
func findTranslator(c Clang) (string, error) {
	release := strconv.Itoa(c.release())
	resolved, _ := filepath.EvalSymlinks(c.Path)
	for _, name := range []string{"llvm-spirv-" + release, "llvm-spirv"} {
		for _, place := range []string{name, filepath.Join(filepath.Dir(resolved), name),
			filepath.Join("/", os.Getenv("CONDA_PREFIX"), "bin", name)} {
			if path, err := exec.LookPath(place); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("no SPIR-V translator for %v; put llvm-spirv-%s on PATH, from conda-forge or Debian", c,
		release)
}

// Describe says what the compiler takes and has.
func (c *SPIRV) Describe() target.Device { return c.info }

// arguments returns Clang's, but for its files.
func (c *SPIRV) arguments(src target.Source) []string {
	standard := strings.Fields(c.info.With(src.Options).StandardOption(src.OpenCLC))
	return slices.Concat(c.options, c.features, standard, src.Options,
		[]string{"-nostdlibinc", "-x", "cl", "-c", "-emit-llvm"})
}

// Commands returns the commands that do what Compile does.
func (c *SPIRV) Commands(src target.Source, in, out string) [][]string {
	return [][]string{
		c.clang.command(c.arguments(src), in, out+".bc"),
		slices.Concat([]string{c.translator}, c.limits, []string{"-o", out, out + ".bc"}),
	}
}

// beyondDevice matches the translator's refusal of what needs a later version of SPIR-V, or an extension.
var beyondDevice = regexp.MustCompile(`requires SPIR-V version ([\d.]+)|(?s:RequiresExtension.*?)\b(SPV_\w+)`)

// Compile returns a source's SPIR-V. What the translator cannot express is not checked, since no driver has seen it.
func (c *SPIRV) Compile(ctx context.Context, src target.Source) ([]byte, error) {
	bitcode, err := c.clang.compile(ctx, src, c.arguments(src))
	if err != nil {
		return nil, err
	}
	binary, err := run(ctx, c.translator, bitcode, append(slices.Clone(c.limits), "-o", "-", "-")...)
	if refusal, ok := errors.AsType[*target.BuildError](err); ok {
		if needed := beyondDevice.FindStringSubmatch(refusal.Log); needed != nil {
			return nil, spirv.Unclaimed(cmp.Or(needed[2], "version "+needed[1]))
		}
		return nil, &target.Unimplemented{
			Reason: fmt.Sprintf("the SPIR-V translator fails: %.300s", strings.Join(strings.Fields(refusal.Log), " ")),
		}
	}
	if module, _ := spirv.Parse(binary); module != nil {
		// It leaves a call in place of a built-in function that it does not know.
		for _, name := range module.Imports {
			if strings.HasPrefix(name, "_Z") {
				return nil, &target.Unimplemented{
					Reason: "the SPIR-V translator has no instruction for " + demangle.Filter(name),
				}
			}
		}
	}
	return binary, err
}
