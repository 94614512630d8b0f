package main

// Each suite registers itself when it is imported.
import (
	_ "github.com/bitexact/bitexact/suites/conversions"
	_ "github.com/bitexact/bitexact/suites/float"
	_ "github.com/bitexact/bitexact/suites/integer"
)
