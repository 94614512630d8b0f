package report

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
)

// Eval returns the reference's answer to a call: an op's name, then its arguments.
func Eval(call []string) (string, error) {
	row, err := catalog.Lookup(call[0])
	if err != nil {
		return "", err
	}
	if given := len(call) - 1; given != len(row.Args) {
		return "", fmt.Errorf("%s takes %d arguments, not %d", row.Signature(), len(row.Args), given)
	}
	var args inputs.Args
	for i, t := range row.Args {
		if args[i], err = softfloat.Parse(t, call[i+1]); err != nil {
			return "", fmt.Errorf("argument %d of %s: %w", i+1, row.Name, err)
		}
	}
	if row.Domain != nil && !row.Domain(args[0], args[1], args[2]) {
		return "unspecified", nil
	}
	return result.NewValue(row.Result, row.Ref(args[0], args[1], args[2])).String(), nil
}
