package inputs

// Level is how many inputs a run tries.
type Level string

// The levels.
const (
	Quick      Level = "quick"
	Full       Level = "full"
	Exhaustive Level = "exhaustive"
)

// Levels lists every level, the lightest first.
var Levels = []Level{Quick, Full, Exhaustive}
