package basic_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestBasic(t *testing.T) { specs.Run(t, "basic") }
