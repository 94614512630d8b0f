package main

// Each suite registers itself when it is imported.
import (
	_ "github.com/bitexact/bitexact/suites/api"
	_ "github.com/bitexact/bitexact/suites/atomics"
	_ "github.com/bitexact/bitexact/suites/basic"
	_ "github.com/bitexact/bitexact/suites/commonfns"
	_ "github.com/bitexact/bitexact/suites/conversions"
	_ "github.com/bitexact/bitexact/suites/float"
	_ "github.com/bitexact/bitexact/suites/geometrics"
	_ "github.com/bitexact/bitexact/suites/half"
	_ "github.com/bitexact/bitexact/suites/integer"
	_ "github.com/bitexact/bitexact/suites/memory"
	_ "github.com/bitexact/bitexact/suites/ptx"
)
