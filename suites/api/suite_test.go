package api_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestAPI(t *testing.T) { specs.Run(t, "api") }
