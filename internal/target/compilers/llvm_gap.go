package compilers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/entry"
)

// LacksIntrinsic is the reason for which a kernel in LLVM IR is skipped.
const LacksIntrinsic = "the back end lacks an intrinsic that LLVM leaves optional"

// refusedNode matches what a back end or a loader says of an operation that there is no code for, up to its name.
var refusedNode = regexp.MustCompile(`(?i)Cannot select: [^=\n]*= \w+|no libcall available for \w+|` +
	`Undefined external symbol "\w+|unsupported (?:call to function|libcall legalization)[^\n]*|` +
	`(?:use of undefined value '@|needs the symbol ")[\w.]+`)

// RefusesIntrinsic reports whether the log of a build that failed names one of a source's optional intrinsics.
func RefusesIntrinsic(ir []byte, log string) bool {
	return namesIntrinsic(ir, refusedNode.FindAllString(log, -1))
}

// IntrinsicGap returns a skip if the PTX that LLVM IR was compiled to leaves an optional intrinsic to a library.
func IntrinsicGap(src target.Source, code []byte) error {
	if src.Dialect != dialect.LLVM {
		return nil
	}
	var undefined []string
	for _, f := range entry.Undefined(code) {
		undefined = append(undefined, f.Name)
	}
	if namesIntrinsic(src.Text, undefined) {
		return &target.Unsupported{Reason: LacksIntrinsic, Intrinsic: true}
	}
	return nil
}

// namesIntrinsic reports whether any of some complaints is of an optional intrinsic that the IR calls.
func namesIntrinsic(ir []byte, complaints []string) bool {
	text := strings.Join(complaints, " ")
	return text != "" && slices.ContainsFunc(dialect.OptionalIntrinsics(string(ir)), func(name string) bool {
		if strings.HasPrefix(name, "sincos") { // which a back end may split
			return strings.Contains(text, "sin") || strings.Contains(text, "cos")
		}
		return strings.Contains(text, strings.TrimSuffix(name, ".round"))
	})
}
