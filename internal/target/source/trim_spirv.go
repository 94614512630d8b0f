package source

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/target/spirv"
)

// The opcodes that trimming tells apart.
const (
	opUndef              = 1
	opSourceContinued    = 2
	opSource             = 3
	opName               = 5
	opMemberName         = 6
	opString             = 7
	opLine               = 8
	opExtInstImport      = 11
	opExtInst            = 12
	opEntryPoint         = 15
	opExecutionMode      = 16
	opTypeVoid           = 19
	opTypeInt            = 21
	opTypeFloat          = 22
	opTypeVector         = 23
	opTypeImage          = 25
	opTypeOpaque         = 31
	opTypePointer        = 32
	opTypeForwardPointer = 39
	opConstantTrue       = 41
	opConstant           = 43
	opConstantSampler    = 45
	opSpecConstant       = 50
	opSpecConstantOp     = 52
	opFunction           = 54
	opFunctionEnd        = 56
	opVariable           = 59
	opLoad               = 61
	opStore              = 62
	opCopyMemory         = 63
	opCopyMemorySized    = 64
	opDecorate           = 71
	opMemberDecorate     = 72
	opDecorationGroup    = 73
	opGroupDecorate      = 74
	opVectorShuffle      = 79
	opCompositeExtract   = 81
	opCompositeInsert    = 82
	opLoopMerge          = 246
	opSelectionMerge     = 247
	opBranchConditional  = 250
	opSwitch             = 251
	opLifetimeStart      = 256
	opLifetimeStop       = 257
	opNoLine             = 317
	opModuleProcessed    = 330
	opExecutionModeID    = 331
	opDecorateID         = 332
)

// An operand is taken for an id unless these say that it is a literal, so a mistake keeps too much, never too little.
var (
	// idsFirst counts the ids before the literals, and oneLiteral has the place of the only literal.
	idsFirst = map[uint32]int{
		opName: 1, opMemberName: 1, opExecutionMode: 1, opDecorate: 1, opMemberDecorate: 1, opTypeInt: 1,
		opTypeFloat:  1,
		opTypeVector: 2, opTypeImage: 2, opTypeOpaque: 1, opTypeForwardPointer: 1, opConstant: 2, opConstantSampler: 2,
		opSpecConstant: 2, opLoad: 3, opStore: 2, opCopyMemory: 2, opCopyMemorySized: 3, opVectorShuffle: 4,
		opCompositeExtract: 3, opCompositeInsert: 4, opLoopMerge: 2, opSelectionMerge: 1, opBranchConditional: 3,
		opSwitch: 2, opLifetimeStart: 1, opLifetimeStop: 1,
	}
	oneLiteral = map[uint32]int{
		opTypePointer: 1, opSpecConstantOp: 2, opFunction: 2, opVariable: 2, opExtInst: 3, opExecutionModeID: 1,
		opDecorateID: 1,
	}
	// aboutFirst lists the instructions that stay if their first operand does, beside those of types.
	aboutFirst = []uint32{
		opName, opMemberName, opExecutionMode, opExecutionModeID, opDecorate, opDecorateID, opMemberDecorate,
		opDecorationGroup,
	}
)

// instruction is an opcode and its operands.
type instruction struct {
	op       uint32
	operands []uint32
}

// id names an operand as parts do.
func (in instruction) id(i int) string {
	if i >= len(in.operands) {
		return ""
	}
	return fmt.Sprint("%", in.operands[i])
}

// text reads the string that starts at an operand, and returns the place after it.
func (in instruction) text(i int) (string, int) {
	text := spirv.Text(in.operands[min(i, len(in.operands)):])
	return text, i + len(text)/4 + 1
}

func (in instruction) ids() (names []string) {
	count, limited := idsFirst[in.op]
	literal, hasOne := oneLiteral[in.op]
	for i := range in.operands {
		if (!limited || i < count) && (!hasOne || i != literal) {
			names = append(names, in.id(i))
		}
	}
	return names
}

// plainInstructions lists a module's instructions without its source and its debugging information. Each
// decoration has one target. Of the strings, those stay from which a driver learns the entry point's parameters.
func plainInstructions(words []uint32, entry string) (all []instruction) {
	debugSets := map[string]bool{}
	for len(words) > 0 {
		size := words[0] >> 16
		in := instruction{words[0] & 0xFFFF, words[1:size]}
		words = words[size:]
		text, _ := in.text(1)
		ofParams := strings.HasPrefix(text, "kernel_arg_type") && strings.Contains(text, "."+entry+".")
		ofDebugging := strings.Contains(strings.ToLower(text), "debug") || strings.HasPrefix(text, "NonSemantic.")
		switch {
		case slices.Contains([]uint32{opSourceContinued, opLine, opNoLine, opModuleProcessed}, in.op):
		case in.op == opString && !ofParams:
		case in.op == opExtInstImport && ofDebugging:
			debugSets[in.id(0)] = true
		case in.op == opExtInst && debugSets[in.id(2)]:
		case in.op == opSource: // its language and version
			all = append(all, instruction{in.op, in.operands[:min(2, len(in.operands))]})
		case in.op == opGroupDecorate:
			for i := 1; i < len(in.operands); i++ {
				all = append(all, instruction{in.op, []uint32{in.operands[0], in.operands[i]}})
			}
		default:
			all = append(all, in)
		}
	}
	return all
}

func (p *Parts) divideSPIRV(entry string) {
	const headerWords = 5
	module, err := spirv.Parse(p.src.Text)
	if err != nil {
		p.texts[""] = p.src.Text
		p.add(&part{spans: []span{{"", 0, len(p.src.Text)}}, always: true})
		return
	}
	words := make([]uint32, len(module.Binary)/4)
	_, _ = binary.Decode(module.Binary, binary.NativeEndian, words) // there are enough bytes
	text := slices.Clone(module.Binary[:4*headerWords])
	x, inFunction := p.add(&part{spans: []span{{"", 0, len(text)}}, always: true}), false
	for _, in := range plainInstructions(words[headerWords:], entry) {
		if !inFunction {
			x = p.add(in.part(entry))
		} else {
			x.uses = append(x.uses, in.ids()...)
		}
		start, first := len(text), uint32(len(in.operands)+1)<<16|in.op
		text, _ = binary.Append(text, binary.NativeEndian, append([]uint32{first}, in.operands...))
		x.spans = append(x.spans, span{"", start, len(text)})
		inFunction = in.op == opFunction || inFunction && in.op != opFunctionEnd
	}
	p.texts[""] = text
}

// part returns the part that an instruction outside any function is, or starts.
func (in instruction) part(entry string) *part {
	x := &part{uses: in.ids()}
	switch op := in.op; {
	case op == opEntryPoint:
		name, next := in.text(2)
		for x.uses, x.always = []string{in.id(1)}, isEntry(entry, name); next < len(in.operands); next++ {
			x.uses = append(x.uses, in.id(next))
		}
	case opTypeVoid <= op && op <= opTypeForwardPointer, slices.Contains(aboutFirst, op):
		x.defines = []string{in.id(0)}
	case opConstantTrue <= op && op <= opFunction, op == opVariable, op == opUndef, op == opGroupDecorate:
		x.defines = []string{in.id(1)}
	default:
		x.always = true
		if op < opTypeVoid { // the capabilities and so on, which hold only literals
			x.uses = nil
		}
	}
	return x
}
