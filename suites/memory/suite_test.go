package memory_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestMemory(t *testing.T) { specs.Run(t, "memory") }
