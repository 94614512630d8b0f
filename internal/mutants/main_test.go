package main

import (
	"testing"

	"github.com/bitexact/bitexact/internal/result"
)

func TestASampleOfMutantsIsAccountedFor(t *testing.T) {
	mutants, dead := draw(600, 1), 0
	for i, f := range tryAll(mutants, result.Quick, 1) {
		switch f {
		case killed:
			dead++
		case unexplained, refuting:
			t.Errorf("%v [%s]", mutants[i], f)
		}
	}
	if dead < len(mutants)/3 {
		t.Errorf("only %d of %d mutants were killed", dead, len(mutants))
	}
}
