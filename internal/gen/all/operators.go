package all

import _ "github.com/bitexact/bitexact/suites/operators" // registers itself
