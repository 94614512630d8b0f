package num

// Mode is an IEEE 754 rounding direction, named as in OpenCL C.
type Mode uint8

// The rounding modes.
const (
	RTE Mode = iota // to nearest, ties to even
	RTZ             // toward zero
	RTP             // toward positive infinity
	RTN             // toward negative infinity

	// These two differ exactly where a result is a tie. Only conversions to tf32 round in the first, and no op in the
	// second.
	TiesAway
	TiesToZero
)

// Modes lists the four rounding modes.
var Modes = []Mode{RTE, RTZ, RTP, RTN}

func (m Mode) String() string { return [...]string{"rte", "rtz", "rtp", "rtn", "rna", "rnz"}[m] }
