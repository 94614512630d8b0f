package all

import _ "github.com/bitexact/bitexact/suites/combined" // registers itself
