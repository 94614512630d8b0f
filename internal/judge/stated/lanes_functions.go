package stated

// This file holds the references of the functions on lanes.

import (
	"math/bits"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// collective is a function on lanes.
type collective struct {
	name  string
	shape shape
	// needs names the operands that it takes beside x and the optional width.
	needs []string
	// draw chooses one work-group's x, if the function has one.
	draw      func(drawing)
	reference func(*laneCall) answer
}

var (
	moves      = shapeOf("x and out to be alike", func(x, out layout) bool { return x == out })
	folds      = shapeOf("one x and one out of the same type", func(x, out layout) bool { return x == out && x.words == 1 })
	foldsBits  = shapeOf("one x and one out of the same integer type", func(x, out layout) bool { return x == out && x.words == 1 && !x.IsFloat() })
	compares   = shapeOf("one x, and integers in out", func(x, out layout) bool { return x.words == 1 && !out.IsFloat() })
	votes      = shapeOf("one integer in x, and integers in out", func(x, out layout) bool { return x.words == 1 && !x.IsFloat() && !out.IsFloat() })
	ofLanes    = shapeOf("integers in out", func(_, out layout) bool { return !out.IsFloat() })
	readsMask  = shapeOf("four uints in x, and integers in out", func(x, out layout) bool { return x == layout{num.UInt, 4} && !out.IsFloat() })
	movesAWord = shapeOf("one uint in x, and two in out", func(x, out layout) bool { return x == layout{num.UInt, 1} && out == layout{num.UInt, 2} })
)

func collectives() []collective {
	return slices.Concat(shuffles(), ptxShuffles(), amdShuffles(), ballots(), ballotReaders(), reductions())
}

func moving(name string, reference func(*laneCall) answer) collective {
	return collective{name, moves, []string{"b"}, drawing.anything, reference}
}

func shuffles() []collective {
	// CUDA C promises that a lane beyond the segment keeps its own value, but its instruction reads five bits of b.
	relative := func(source func(c *laneCall) (inRange bool, lane int)) func(*laneCall) answer {
		return func(c *laneCall) answer {
			if c.b >= c.most {
				return undefined
			}
			return c.readIf(source(c))
		}
	}
	return []collective{
		moving("shfl", func(c *laneCall) answer { return c.read(c.first() + c.b%c.width) }),
		moving("shfl_up", relative(func(c *laneCall) (bool, int) { return c.lane-c.b >= c.first(), c.lane - c.b })),
		moving("shfl_down", relative(func(c *laneCall) (bool, int) { return c.lane+c.b < c.first()+c.width, c.lane + c.b })),
		// A lane may read from an earlier segment, but not from a later one.
		moving("shfl_xor", relative(func(c *laneCall) (bool, int) { return c.lane^c.b < c.first()+c.width, c.lane ^ c.b })),

		// OpenCL C defines no source out of range, so its kernels pass b modulo the size.
		moving("shuffle", func(c *laneCall) answer { return c.read(c.b % len(c.items)) }),
		moving("shuffle_up", func(c *laneCall) answer { return c.read(c.lane - c.b%len(c.items)) }),
		moving("shuffle_down", func(c *laneCall) answer { return c.read(c.lane + c.b%len(c.items)) }),
		moving("shuffle_xor", func(c *laneCall) answer { return c.read(c.lane ^ c.b%len(c.items)) }),
		moving("rotate", func(c *laneCall) answer { return c.read(c.first() + (c.lane+c.b%(2*c.most))%c.width) }),
		{"broadcast_first", moves, nil, drawing.anything, func(c *laneCall) answer { return c.read(c.active[0]) }},
	}
}

// ptxShuffles gives shfl.sync's value and then its predicate, for any c: a bound in bits 0 to 4, and a mask of segments in bits 8 to 12.
func ptxShuffles() []collective {
	shfl := func(mode string, source func(lane, b, segments, bound int) (inRange bool, from int)) collective {
		return collective{"ptx_shfl_" + mode, movesAWord, []string{"b", "c"}, drawing.anything, func(c *laneCall) answer {
			segments := c.c >> 8 % 32
			inRange, from := source(c.lane, c.b%32, segments, c.lane&segments|c.c%32&^segments)
			a := c.readIf(inRange, from)
			if c.word == 1 {
				a.bits = bit(inRange)
			}
			return a
		}}
	}
	atMost := func(from, bound int) (bool, int) { return from <= bound, from }
	return []collective{
		shfl("up", func(lane, b, _, bound int) (bool, int) { return lane-b >= bound, lane - b }),
		shfl("down", func(lane, b, _, bound int) (bool, int) { return atMost(lane+b, bound) }),
		shfl("bfly", func(lane, b, _, bound int) (bool, int) { return atMost(lane^b, bound) }),
		shfl("idx", func(lane, b, segments, bound int) (bool, int) { return atMost(lane&segments|b&^segments, bound) }),
	}
}

// amdShuffles keeps within each 32 lanes, as RDNA does even in a wave of 64.
func amdShuffles() []collective {
	quad := func(c *laneCall) answer { return c.read(c.lane&^3 | c.b>>(c.lane%4*2)&3) }
	below := func(name string, first int) collective {
		return collective{name, foldsBits, []string{"b"}, drawing.anything, func(c *laneCall) answer {
			lower := uint64(1)<<min(max(c.lane-first, 0), 32) - 1
			return answer{bits: uint64(c.b+bits.OnesCount64(c.x(c.lane)&lower)) & c.out.Mask()}
		}}
	}
	return []collective{
		moving("ds_bpermute", func(c *laneCall) answer { return c.read(c.lane&^31 | c.b&31) }),
		// Each lane sends its x b lanes up.
		moving("ds_permute", func(c *laneCall) answer { return c.read(c.lane&^31 | (c.lane-c.b)&31) }),
		moving("ds_swizzle", func(c *laneCall) answer {
			switch {
			case c.b < 0x8000:
				return c.read(c.lane&^31 | ((c.lane&c.b|c.b>>5)^c.b>>10)&31)
			case c.b <= 0x80ff:
				return quad(c)
			}
			return undefined
		}),
		moving("move_dpp", func(c *laneCall) answer {
			row, at, n := c.lane&^15, c.lane%16, c.b%16
			switch {
			case c.b <= 0xff:
				return quad(c)
			case c.b == 0x100+n && n > 0 && at+n < 16: // row_shl
				return c.read(c.lane + n)
			case c.b == 0x110+n && n > 0 && at >= n: // row_shr
				return c.read(c.lane - n)
			case c.b == 0x120+n && n > 0: // row_ror
				return c.read(row + (at+16-n)%16)
			case c.b == 0x140: // row_mirror
				return c.read(c.lane ^ 15)
			case c.b == 0x141: // row_half_mirror
				return c.read(c.lane ^ 7)
			}
			return undefined
		}),
		below("mbcnt_lo", 0), below("mbcnt_hi", 32),
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func ballots() []collective {
	always := func(int) bool { return true }
	count := func(c *laneCall, test func(lane int) bool) (n int) {
		for _, lane := range c.active {
			n += int(bit(test(lane)))
		}
		return n
	}
	aye := func(c *laneCall) func(int) bool { return func(lane int) bool { return c.x(lane) != 0 } }
	alike := func(c *laneCall) func(int) bool { return func(lane int) bool { return c.x(lane) == c.x(c.lane) } }
	relation := func(name string, holds func(other, own int) bool) collective {
		return collective{name + "_mask", ofLanes, nil, nil, func(c *laneCall) answer {
			lanes := make([]int, min(c.most, maxLanes))
			for i := range lanes {
				lanes[i] = i
			}
			return c.maskOf(lanes, func(other int) bool { return holds(other, c.lane) })
		}}
	}
	return []collective{
		{"ballot", votes, nil, drawing.predicates, func(c *laneCall) answer { return c.maskOf(c.active, aye(c)) }},
		{"count", votes, nil, drawing.predicates, func(c *laneCall) answer { return answer{bits: uint64(count(c, aye(c))), from: c.active} }},
		{"uni", votes, nil, drawing.predicates, func(c *laneCall) answer {
			return answer{bits: bit(count(c, aye(c))%len(c.active) == 0), from: c.active}
		}},
		{"all_equal", compares, nil, drawing.neighbours, func(c *laneCall) answer {
			return answer{bits: bit(count(c, alike(c)) == len(c.active)), from: c.active}
		}},
		{"match_any", compares, nil, drawing.neighbours, func(c *laneCall) answer { return c.maskOf(c.active, alike(c)) }},
		{"match_all", compares, nil, drawing.neighbours, func(c *laneCall) answer {
			all := count(c, alike(c)) == len(c.active)
			return c.maskOf(c.active, func(int) bool { return all })
		}},
		{"elect", ofLanes, nil, nil, func(c *laneCall) answer { return answer{bits: bit(c.lane == c.active[0])} }},
		// Nothing makes the lanes in a branch arrive together, so any of the others may be missing.
		{"activemask", ofLanes, nil, nil, func(c *laneCall) answer {
			a := c.maskOf(c.active, always)
			a.open = c.maskOf(c.active, func(lane int) bool { return lane != c.lane }).bits
			return a
		}},
		relation("eq", func(other, own int) bool { return other == own }),
		relation("ge", func(other, own int) bool { return other >= own }),
		relation("gt", func(other, own int) bool { return other > own }),
		relation("le", func(other, own int) bool { return other <= own }),
		relation("lt", func(other, own int) bool { return other < own }),
	}
}

// ballotReaders are OpenCL's functions of a mask of 128 lanes.
func ballotReaders() []collective {
	// The reference gets the bits that are set below the greatest size, in order.
	reader := func(name string, needs []string, draw func(drawing), of func(c *laneCall, set []int) answer) collective {
		return collective{name, readsMask, needs, draw, func(c *laneCall) answer {
			if c.most > 128 {
				return undefined
			}
			var set []int
			for lane := range c.most {
				if c.wordOf(c.lane, lane/32)>>(lane%32)&1 != 0 {
					set = append(set, lane)
				}
			}
			return of(c, set)
		}}
	}
	below := func(set []int, lane int) answer {
		n, _ := slices.BinarySearch(set, lane)
		return answer{bits: uint64(n)}
	}
	find := func(pick func([]int) int) func(*laneCall, []int) answer {
		return func(c *laneCall, set []int) answer {
			if below(set, len(c.items)).bits == 0 {
				return undefined
			}
			return answer{bits: uint64(pick(set))}
		}
	}
	return []collective{
		reader("inverse_ballot", nil, drawing.oneBallot, func(c *laneCall, set []int) answer { return answer{bits: bit(slices.Contains(set, c.lane))} }),
		reader("ballot_bit_extract", []string{"b"}, drawing.ballots, func(c *laneCall, set []int) answer {
			return answer{bits: bit(slices.Contains(set, c.b%len(c.items)))}
		}),
		reader("ballot_bit_count", nil, drawing.ballots, func(c *laneCall, set []int) answer { return below(set, c.most) }),
		reader("ballot_inclusive_scan", nil, drawing.ballots, func(c *laneCall, set []int) answer { return below(set, c.lane+1) }),
		reader("ballot_exclusive_scan", nil, drawing.ballots, func(c *laneCall, set []int) answer { return below(set, c.lane) }),
		reader("ballot_find_lsb", nil, drawing.ballots, find(slices.Min)),
		reader("ballot_find_msb", nil, drawing.ballots, find(slices.Max)),
	}
}

// operator is what a reduction or a scan applies. Its operands are drawn so that their order cannot matter.
type operator struct {
	name     string
	shape    shape
	draw     func(drawing)
	identity func(num.Type) uint64
	apply    func(t num.Type, a, b uint64) uint64
}

func operators() []operator {
	constant := func(bits uint64) func(num.Type) uint64 { return func(t num.Type) uint64 { return bits & t.Mask() } }
	byKind := func(integer, float func(num.Type) uint64) func(num.Type) uint64 {
		return func(t num.Type) uint64 {
			if t.IsFloat() {
				return float(t)
			}
			return integer(t)
		}
	}
	arithmetic := func(integer func(a, b uint64) uint64, float func(num.Type, num.Mode, uint64, uint64) uint64) func(num.Type, uint64, uint64) uint64 {
		return func(t num.Type, a, b uint64) uint64 {
			if t.IsFloat() {
				return float(t, num.RTE, a, b)
			}
			return integer(a, b) & t.Mask()
		}
	}
	extreme := func(sign int) func(num.Type, uint64, uint64) uint64 {
		return func(t num.Type, a, b uint64) uint64 {
			if order(t, b, a) == sign {
				return b
			}
			return a
		}
	}
	return []operator{
		{"add", folds, drawing.terms, constant(0), arithmetic(func(a, b uint64) uint64 { return a + b }, softfloat.Add)},
		{"mul", folds, drawing.factors, byKind(constant(1), num.Type.One), arithmetic(func(a, b uint64) uint64 { return a * b }, softfloat.Mul)},
		{"min", folds, drawing.ordered, byKind(num.Type.Max, num.Type.Inf), extreme(-1)},
		{"max", folds, drawing.ordered, byKind(num.Type.Min, func(t num.Type) uint64 { return t.Inf() | t.SignBit() }), extreme(1)},
		{"and", foldsBits, drawing.fewZeros, num.Type.Mask, func(_ num.Type, a, b uint64) uint64 { return a & b }},
		{"or", foldsBits, drawing.fewOnes, constant(0), func(_ num.Type, a, b uint64) uint64 { return a | b }},
		{"xor", foldsBits, drawing.anything, constant(0), func(_ num.Type, a, b uint64) uint64 { return a ^ b }},
		{"logical_and", votes, drawing.predicates, constant(1), func(_ num.Type, a, b uint64) uint64 { return a & bit(b != 0) }},
		{"logical_or", votes, drawing.predicates, constant(0), func(_ num.Type, a, b uint64) uint64 { return a | bit(b != 0) }},
		{"logical_xor", votes, drawing.predicates, constant(0), func(_ num.Type, a, b uint64) uint64 { return a ^ bit(b != 0) }},
	}
}

func reductions() (all []collective) {
	for _, o := range operators() {
		over := func(name string, end func(*laneCall) int) collective {
			return collective{name + o.name, o.shape, nil, o.draw, func(c *laneCall) answer {
				t := c.in.Type
				a := answer{bits: o.identity(t), from: c.between(c.first(), end(c))}
				for _, lane := range a.from {
					a.bits = o.apply(t, a.bits, c.x(lane))
				}
				if t.IsFloat() && t.IsZero(a.bits) {
					a.open = t.SignBit()
				}
				return a
			}}
		}
		all = append(all,
			over("reduce_", func(c *laneCall) int { return c.first() + c.width }),
			over("scan_inclusive_", func(c *laneCall) int { return c.lane + 1 }),
			over("scan_exclusive_", func(c *laneCall) int { return c.lane }))
	}
	return all
}
