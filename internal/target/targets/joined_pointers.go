package targets

import (
	"encoding/binary"
	"regexp"
	"slices"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/ptx"
)

// An OpenCL kernel can take pointers to local and constant memory, which only an
// OpenCL driver knows how to pass. This file fits them to a CUDA launch.

// localBase names the launch's dynamic shared memory.
const localBase = "bitexact_local_base"

// localAlignment suits the widest OpenCL type, double16.
const localAlignment = 128

var openCLPointer = regexp.MustCompile(`\.ptr\s*\.(shared|const)\b`)

// adaptPointers rewrites a module so that each __local parameter is an offset into
// dynamic shared memory, and each __constant one a global address.
func adaptPointers(name string, text []byte) ([]byte, error) {
	if !openCLPointer.Match(text) {
		return text, nil
	}
	module, err := ptx.Parse(name, text)
	if err != nil {
		return nil, &target.BuildError{Log: "the compiler's PTX does not parse: " + err.Error()}
	}
	var takesLocal, takesConstant bool
	for _, f := range module.Funcs() {
		var locals []ptx.Operand
		for _, param := range f.Params {
			if param.Pointer == nil {
				continue
			}
			if param.Pointer.Space == ptx.Shared {
				locals = append(locals, ptx.Symbol(param.Name))
			}
			takesConstant = takesConstant || param.Pointer.Space == ptx.Const
			param.Pointer = nil
		}
		if len(locals) > 0 && f.Body != nil {
			takesLocal = true
			rebase(f.Body, locals)
		}
	}
	if takesConstant {
		makeConstantsGlobal(module)
	}
	if takesLocal {
		base := &ptx.Var{
			Linkage: ptx.Extern, Space: ptx.Shared, Align: localAlignment, Type: ptx.B8, Name: localBase,
			Dims: []int{0},
		}
		module.Decls = slices.Insert(module.Decls, 0, ptx.Stmt(base))
	}
	return []byte(module.String()), nil
}

// rebase adds the address of dynamic shared memory to whatever is loaded from the given parameters.
func rebase(block *ptx.Block, params []ptx.Operand) {
	var stmts []ptx.Stmt
	for _, stmt := range block.Stmts {
		stmts = append(stmts, stmt)
		switch stmt := stmt.(type) {
		case *ptx.Block:
			rebase(stmt, params)
		case *ptx.Instr:
			if stmt.Op != ptx.Ld {
				continue
			}
			if from, ok := stmt.Operands[1].(ptx.Address); ok && slices.Contains(params, from.Base) {
				stmts = append(stmts, addBase(stmt))
			}
		}
	}
	block.Stmts = stmts
}

// addBase returns the code that follows a load. A compiler may load just the low half of a pointer.
func addBase(load *ptx.Instr) *ptx.Block {
	const base ptx.Reg = "%local_base"
	width := ptx.U64
	if t := load.Types()[0]; t == ptx.U32 || t == ptx.B32 {
		width = ptx.U32
	}
	pointer := load.Operands[0]
	return &ptx.Block{Stmts: []ptx.Stmt{
		&ptx.Var{Space: ptx.RegSpace, Type: width, Name: string(base)},
		&ptx.Instr{Op: ptx.Mov, Suffixes: []ptx.Suffix{width}, Operands: []ptx.Operand{base, ptx.Symbol(localBase)}},
		&ptx.Instr{
			Guard: load.Guard, Op: ptx.Add, Suffixes: []ptx.Suffix{width},
			Operands: []ptx.Operand{pointer, pointer, base},
		},
	}}
}

// makeConstantsGlobal moves the whole const space, since one ld.const may read
// both a parameter's buffer and a variable of the module.
func makeConstantsGlobal(module *ptx.Module) {
	for _, decl := range module.Decls {
		if v, ok := decl.(*ptx.Var); ok && v.Space == ptx.Const {
			v.Space = ptx.Global
		}
	}
	for _, f := range module.Funcs() {
		for instr := range f.Instrs() {
			if i := slices.Index(instr.Suffixes, ptx.Suffix(ptx.Const)); i >= 0 {
				instr.Suffixes[i] = ptx.Global
			}
		}
	}
}

// placeLocals turns each LocalMemory into its offset, and asks for their total.
func placeLocals(args []target.Arg) []target.Arg {
	placed := make([]target.Arg, len(args), len(args)+1)
	total := 0
	for i, arg := range args {
		placed[i] = arg
		if size, ok := arg.(target.LocalMemory); ok {
			offset := (total + localAlignment - 1) / localAlignment * localAlignment
			placed[i] = target.Value(binary.LittleEndian.AppendUint64(nil, uint64(offset)))
			total = offset + int(size)
		}
	}
	return append(placed, target.LocalMemory(total))
}
