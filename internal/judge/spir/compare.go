package spir

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/usertext"
)

// compareSignatures describes the first difference that changes how a kernel is
// called. Compilers spell names, typedefs and qualifiers as they like.
func (s source) compareSignatures(fromSource, fromBinary target.Signature) string {
	const format = "%v in the source, and %v in the binary"
	if len(fromSource.Params) != len(fromBinary.Params) {
		return fmt.Sprintf(format, fmt.Sprint(len(fromSource.Params), " parameters"), len(fromBinary.Params))
	}
	if !slices.Equal(fromSource.GroupSize, fromBinary.GroupSize) {
		return fmt.Sprintf(format, fmt.Sprint("the required group size ", fromSource.GroupSize), fromBinary.GroupSize)
	}
	for i, a := range fromSource.Params {
		b := fromBinary.Params[i]
		aName, aPointer := baseType(a)
		bName, bPointer := baseType(b)
		aVector, aBuiltIn := parseVector(s.resolve(aName))
		bVector, bBuiltIn := parseVector(s.resolve(bName))
		if aPointer != bPointer || aPointer && a.Space != b.Space || aBuiltIn && bBuiltIn && aVector != bVector {
			return fmt.Sprintf(format, fmt.Sprintf("%s %s %s", a.Space, a.Type, a.Name),
				fmt.Sprintf("%s %s", b.Space, b.Type))
		}
	}
	return ""
}

// Compare compares every buffer and image that the source and the binary left, but for the unused fourth
// element of a vector of three.
func (c Pair) Compare(want, got judge.Readback) result.Result {
	switch {
	case want.Stray != "":
		return stray("the source of " + c.Entry + " " + want.Stray)
	case got.Stray != "":
		return stray("the binary of " + c.Entry + " " + got.Stray)
	}
	verdict := result.Result{Status: result.Pass}
	for n, p := range c.Args {
		if slices.Equal(want.Arrays[n], got.Arrays[n]) {
			continue
		}
		rule := c.Tolerance.rule(p.Type)
		for i := range len(p.Data) / p.Type.Size() {
			wanted, found := p.Type.Load(want.Arrays[n], i), p.Type.Load(got.Arrays[n], i)
			if i%c.Slots(n) >= c.Lanes[n] ||
				rule.Check(judge.Call{Args: op.Args{wanted}, Want: wanted, Got: found}) != judge.Wrong {
				continue
			}
			verdict.Mismatches++
			if len(verdict.Examples) == judge.MaxExamples {
				continue
			}
			example := result.Mismatch{
				Index: uint64(i), Where: fmt.Sprintf("%s[%d]", p.Name, i), Note: "wanted is what the source gives",
				Got: result.NewValue(p.Type, found), Want: result.NewValue(p.Type, wanted),
			}
			if found == p.Type.Load(p.Data, i) {
				example.Note = "the binary never wrote it"
			}
			verdict.Examples = append(verdict.Examples, example)
		}
	}
	if verdict.Mismatches > 0 {
		verdict.Status = result.Fail
		verdict.Reason = fmt.Sprintf("the binary of %s differs from its source in %s", c.Entry,
			usertext.Plural(verdict.Mismatches, "element"))
	}
	return verdict
}

func stray(reason string) result.Result {
	return result.Result{Status: result.Fail, Stray: true, Reason: reason}
}
