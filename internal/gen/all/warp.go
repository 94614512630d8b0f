package all

import _ "github.com/bitexact/bitexact/suites/warp" // registers itself
