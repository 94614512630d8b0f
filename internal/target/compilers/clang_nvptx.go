package compilers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
)

// openCLC is the version of OpenCL C whose built-in functions libclc has.
const openCLC = 120

// NVPTX compiles OpenCL C with libclc, and LLVM IR, through LLVM's PTX back end.
type NVPTX struct {
	clang     Clang
	libraries []string // libclc, and libdevice if that is linked too
	arch      []string // the options that name the compute capability, and perhaps a version of PTX
	sm        target.SM
	macros    []byte // what Clang defines for OpenCL C
}

// OpenNVPTX finds Clang and libclc, to compile for an architecture. If that is zero, it takes one that runs on a
// compute capability such as 75.
func OpenNVPTX(arch target.SM, capability int) (*NVPTX, error) {
	found, err := FindClang()
	if err != nil {
		return nil, err
	}
	if arch.Capability == 0 {
		// Every Clang that links libclc knows these, and later devices run their PTX.
		known := []int{75, 70, 61, 60, 53, 52, 50, 35}
		arch.Capability = known[slices.IndexFunc(known, func(k int) bool { return k <= max(capability, 35) })]
	}
	c := &NVPTX{clang: found, sm: arch, arch: []string{"-march=" + arch.String()}}
	c.libraries, err = findLibraries(found)
	if err != nil {
		return nil, err
	}
	c.macros, err = found.Run(context.Background(), nil, append(c.openCLOptions(), "-x", "cl", "-E", "-dM", "-")...)
	if err != nil {
		if known := knownArchs.FindString(err.Error()); known != "" {
			return nil, fmt.Errorf("%v does not have --arch %v; it has %s", found, arch, known)
		}
		return nil, fmt.Errorf("%v cannot compile OpenCL C for NVPTX: %w", found, err)
	}
	c.chooseVersion()
	return c, nil
}

// knownArchs matches the list that Clang prints for an architecture that it does not have.
var knownArchs = regexp.MustCompile(`sm_\w+(, sm_\w+)+`)

// leastPTX matches the complaint of a Clang that, like release 22, does not choose a version of PTX.
var leastPTX = regexp.MustCompile(`Minimum required PTX version is (\d+)\.(\d)`)

// chooseVersion names the first version of PTX that has the architecture, if Clang needs to be told.
func (c *NVPTX) chooseVersion() {
	_, err := c.clang.compile(context.Background(), target.Source{}, c.arguments(target.Source{Dialect: dialect.LLVM}))
	if refusal, ok := errors.AsType[*target.BuildError](err); ok {
		if least := leastPTX.FindStringSubmatch(refusal.Log); least != nil {
			c.arch = append(c.arch, "--cuda-feature=+ptx"+least[1]+least[2])
		}
	}
}

func (c *NVPTX) openCLOptions() []string {
	return slices.Concat([]string{"--target=nvptx64-nvidia-nvcl"}, c.arch, []string{"-cl-std=CL1.2", "-O2"})
}

// Describe says what the compiler takes and has.
func (c *NVPTX) Describe() target.Device {
	defined := func(name ext.Name) target.Extension {
		macro := ext.InOpenCL[name]
		return target.Extension{
			Name: name, Present: bytes.Contains(c.macros, []byte("#define "+macro+" ")), VendorName: macro,
		}
	}
	name := fmt.Sprintf("%v with libclc (%s)", c.clang, c.libraries[0])
	if len(c.libraries) > 1 {
		name += fmt.Sprintf(" and libdevice (%s)", c.libraries[1])
	}
	return target.Device{
		Compiler: name,
		Files:    append([]string{c.clang.Path}, c.libraries...),
		Options:  strings.Join(c.openCLOptions(), " "),
		Dialects: []dialect.Dialect{dialect.OpenCL, dialect.LLVM},
		OpenCLC:  openCLC,
		// OpenCL makes float subnormals optional, and libclc's functions do without them.
		Float: target.FloatEnv{Float: target.FloatConfig{FlushesSubnormals: true}},
		Extensions: append([]target.Extension{
			defined(ext.FP64),
			defined(ext.FP16),
			{Name: ext.Int64, Present: true},
			defined(ext.Int64Atomics),
			defined(ext.Int64ExtendedAtomics),
			{Name: ext.Addr32, Present: true},
			{Name: ext.SubGroups, Present: true}, // LLVM IR has warps, though libclc has no sub-groups
		}, target.Architectures(c.sm.Includes)...),
	}
}

var narrowTriple = regexp.MustCompile(`(?m)^\s*target\s+triple\s*=\s*"nvptx[-"]`)

// arguments returns Clang's, but for its files. LLVM IR goes to the back end as it is written, as with llc.
func (c *NVPTX) arguments(src target.Source) []string {
	args := c.openCLOptions()
	for _, library := range c.libraries {
		args = append(args, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library)
	}
	// libclc spells the same triple another way, which is all that the linker warns of.
	args = append(args, "-Wno-linker-warnings", "-nostdlibinc", "-x", "cl")
	if src.Dialect == dialect.LLVM {
		triple := "--target=nvptx64-nvidia-cuda"
		if narrowTriple.Match(src.Text) {
			triple = "--target=nvptx-nvidia-cuda"
		}
		args = append([]string{triple}, c.arch...)
		args = append(args, "-O2", "-Xclang", "-disable-llvm-passes", "-Wno-override-module", "-x", "ir")
	}
	// An installed CUDA Toolkit would otherwise raise the PTX version, perhaps past the driver's.
	// Under -g, Clang would write a .file with a directory, which ptxas refuses.
	return slices.Concat(args, []string{"-fno-dwarf-directory-asm"}, src.Options,
		[]string{"--cuda-path=/dev/null", "-S"})
}

// Commands returns the command that does what Compile does.
func (c *NVPTX) Commands(src target.Source, in, out string) [][]string {
	return [][]string{c.clang.command(c.arguments(src), in, out)}
}

// Compile returns a source's PTX.
func (c *NVPTX) Compile(ctx context.Context, src target.Source) ([]byte, error) {
	if src.Dialect == dialect.OpenCL && src.OpenCLC > openCLC {
		return nil, &target.Unsupported{Reason: fmt.Sprintf("needs OpenCL C %d.%d", src.OpenCLC/100, src.OpenCLC/10%10)}
	}
	isIR, release := src.Dialect == dialect.LLVM, c.clang.release()
	// Such a Clang crashes on them, unless an option turns them on.
	if isIR && release < 15 && opaquePointer.Match(src.Text) && !slices.ContainsFunc(src.Options, namesOpaquePointers) {
		return nil, &target.Unsupported{Reason: "its LLVM IR has opaque pointers, which need Clang 15"}
	}
	text, err := c.clang.compile(ctx, src, c.arguments(src))
	if isIR && release < 19 && err != nil && strings.Contains(err.Error(), "use of undefined value '@llvm.") {
		return nil, &target.Unsupported{Reason: "its LLVM IR calls undeclared intrinsics, which needs Clang 19"}
	}
	return text, cmp.Or(LibclcGap(src, text, err), err)
}

// opaquePointer matches an operand of the type ptr, outside a comment or a string.
var opaquePointer = regexp.MustCompile(`(?m)^[^;"\n]*[(,] *ptr `)

func namesOpaquePointers(option string) bool { return strings.HasSuffix(option, "-opaque-pointers") }
