package ext

import (
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

func TestTypesNeedEachExtensionOnce(t *testing.T) {
	if got := ForTypes(num.ULong, num.Double, num.Float, num.Long, num.BF16, num.Half); !slices.Equal(got, []Name{FP16, FP64, Int64}) || len(ForTypes(num.Int)) != 0 {
		t.Error(got)
	}
}
