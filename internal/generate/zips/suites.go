package main

// Each suite registers itself when it is imported.
import (
	_ "github.com/bitexact/bitexact/suites/api"
	_ "github.com/bitexact/bitexact/suites/atomics"
	_ "github.com/bitexact/bitexact/suites/conversions"
	_ "github.com/bitexact/bitexact/suites/float"
	_ "github.com/bitexact/bitexact/suites/integer"
	_ "github.com/bitexact/bitexact/suites/memory"
)
