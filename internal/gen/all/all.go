// Package all registers the generator of every built-in suite.
package all

import (
	_ "github.com/bitexact/bitexact/suites/api"         // registers itself
	_ "github.com/bitexact/bitexact/suites/atomics"     // registers itself
	_ "github.com/bitexact/bitexact/suites/basic"       // registers itself
	_ "github.com/bitexact/bitexact/suites/combined"    // registers itself
	_ "github.com/bitexact/bitexact/suites/commonfns"   // registers itself
	_ "github.com/bitexact/bitexact/suites/conversions" // registers itself
	_ "github.com/bitexact/bitexact/suites/float"       // registers itself
	_ "github.com/bitexact/bitexact/suites/geometrics"  // registers itself
	_ "github.com/bitexact/bitexact/suites/half"        // registers itself
	_ "github.com/bitexact/bitexact/suites/integer"     // registers itself
	_ "github.com/bitexact/bitexact/suites/math"        // registers itself
	_ "github.com/bitexact/bitexact/suites/memory"      // registers itself
	_ "github.com/bitexact/bitexact/suites/narrow"      // registers itself
	_ "github.com/bitexact/bitexact/suites/operators"   // registers itself
	_ "github.com/bitexact/bitexact/suites/packed"      // registers itself
	_ "github.com/bitexact/bitexact/suites/ptx"         // registers itself
	_ "github.com/bitexact/bitexact/suites/warp"        // registers itself
)
