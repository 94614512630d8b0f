package commonfns_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestCommonfns(t *testing.T) { specs.Run(t, "commonfns") }
