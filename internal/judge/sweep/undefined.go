package sweep

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/target"
)

// undefinedResult returns a *target.Fault if an interpreter has left undefined bits in a result that is specified.
// The bits that it chose for them may well be right.
func (b *block) undefinedResult(choices *target.Choices) error {
	for _, undefined := range choices.Undefined {
		output := undefined.Arg
		if output >= len(b.Outputs) {
			break
		}
		i, open := undefined.Offset/b.Outputs[output].Stored.Size(), b.expected[output].open
		if i < b.counted && (len(open) == 0 || !open[i]) {
			place := b.Place(b.offset+b.first, b.Reader(b.operands)(i), output, i, 1).Place()
			return &target.Fault{Message: fmt.Sprintf("%s: the result is undefined: %s", place, undefined.Cause()), Undefined: true}
		}
	}
	return nil
}
