package sweep

import "github.com/bitexact/bitexact/internal/target"

// undefinedResult returns a *target.Fault if an interpreter has left undefined bits in a result that is specified.
// The bits that it chose for them may well be right.
func (b *block) undefinedResult(choices *target.Choices) error {
	for _, undefined := range choices.Undefined {
		output := undefined.Arg
		if output >= len(b.Outputs) {
			continue
		}
		for i, offset := range undefined.Elements(b.Outputs[output].Stored.Size()) {
			if i < b.counted && b.expected[output].judged(i) {
				place := b.Place(b.offset+b.first, b.Reader(b.operands)(i), output, i, 1).Place()
				return &target.Fault{
					Message: place + ": the result is undefined: " + undefined.Cause(offset), Undefined: true,
				}
			}
		}
	}
	return nil
}
