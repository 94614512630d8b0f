package integer_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestInteger(t *testing.T) { specs.Run(t, "integer") }
