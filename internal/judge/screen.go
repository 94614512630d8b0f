package judge

import (
	"math"
	"slices"
	"unsafe"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
)

// Estimated is a kernel's results beside the op's Estimate of them. Want is the reference's
// in every element, and Rest is NaN where the estimate was not sure of it.
type Estimated struct {
	Operand, Want, Poison, Got []byte
	Rest                       []float32
}

// Screens reports whether Screen can be used.
func (r *Rule) Screens() bool {
	return r.Row.Estimate != nil && r.Measures() && r.Total() && r.AnyNaN() && r.Allows == nil && !r.replaced
}

// Screen lists, in order, the elements that need to be checked and measured, and those that are so far off as to be
// wrong for certain. Any other is right. One that is not listed has no larger an error than a listed one whose operand
// has the same sign and exponent. It reports false if it can leave none out.
func (r *Rule) Screen(e Estimated) (listed, wrong []int, ok bool) {
	t := r.Row.Result
	s := screening{Rule: r, x: make(op.Args, 1), classes: make([]class, 1<<(t.Bits()-t.FracBits()))}
	s.magnitude, s.inf, s.frac = t.SignBit()-1, t.Inf(), uint64(t.FracBits())
	if t.Size() == 4 {
		screen[uint32](&s, e)
	} else {
		screen[uint64](&s, e)
	}
	s.prune()
	for _, c := range s.candidates {
		s.largest = append(s.largest, c.element)
	}
	for _, i := range s.largest {
		// An error without a bound does not stand for one that has one.
		s.x[0] = t.Load(e.Operand, i)
		if !r.specified(s.x).Limits() {
			return nil, nil, false
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(s.doubtful, s.largest...)))), s.wrong, true
}

// negligible is the error in ulp below which those within the estimate's slack of each other are not told apart.
const negligible = 0x1p-6

type screening struct {
	*Rule
	x op.Args
	// These describe the result's type.
	magnitude, inf, frac uint64
	// farthest is the element that is most steps from the reference's.
	farthest  int
	mostSteps uint64
	// doubtful holds the elements that may not be right, wrong those that cannot be, and largest those that stand for
	// the others.
	doubtful, wrong, largest []int
	// classes has an entry for each sign and exponent. In each, an error whose size is below the limit is of no
	// interest.
	classes []class
	limits  [classes]uint32
	// candidates may have the largest error of their class.
	candidates []candidate
}

// classes is how many signs and exponents double has.
const classes = 1 << 12

// class holds the largest errors so far of right and of wrong results, and the elements that have them.
type class struct {
	top                   float32
	wrongTop              float64
	element, wrongElement int
	wrongOperand          uint64
}

type candidate struct {
	element, class int
	ulp            float32
}

func screen[T uint32 | uint64](s *screening, e Estimated) {
	frac, n := s.frac%64, len(e.Rest)
	operands, wants := num.View[T](e.Operand)[:n], num.View[T](e.Want)[:n]
	poisons, gots := num.View[T](e.Poison)[:n], num.View[T](e.Got)[:n]
	for i := 0; ; i++ {
		i += skippable(operands[i:], wants[i:], poisons[i:], gots[i:], e.Rest[i:], &s.limits)
		if i == n {
			break
		}
		rest, c, right := e.Rest[i], int(operands[i]>>frac), true
		if gots[i] != wants[i] {
			s.x[0] = uint64(operands[i])
			rest, right = s.differs(i, c, uint64(gots[i]), uint64(wants[i]), gots[i] == poisons[i], rest)
		}
		if right && size(rest) >= s.limits[c] {
			s.consider(candidate{i, c, math.Float32frombits(size(rest))})
		}
	}
	if s.mostSteps > 0 {
		s.largest = append(s.largest, s.farthest)
	}
	for c, class := range s.classes {
		if s.limits[c] > 0 {
			s.largest = append(s.largest, class.element)
		}
		if class.wrongTop > 0 {
			s.largest = append(s.largest, class.wrongElement)
		}
	}
}

// differs returns the error of element i, whose result is not the reference's, if that is right for certain.
// Otherwise it lists the element as wrong or as doubtful.
func (s *screening) differs(i, c int, got, want uint64, poisoned bool, rest float32) (near float32, right bool) {
	magnitude, frac := s.magnitude, s.frac%64
	steps := max(got&magnitude, want&magnitude) - min(got&magnitude, want&magnitude)
	if got^want > magnitude {
		steps = got&magnitude + want&magnitude
	}
	// Within a binade, and away from its start, every step is one unit.
	measurable := want&magnitude < s.inf && want%(1<<frac) != 0 && !poisoned
	near = rest - float32(int(got)-int(want))
	right = measurable && (got^want)>>frac == 0 && s.allows(want, float64(steps), near)
	ulp := 0.0
	if measurable && !right {
		ulp = s.certainError(got, want, float64(steps), rest)
	}
	if !right && ulp == 0 {
		s.doubtful = append(s.doubtful, i)
		return 0, false
	}
	if steps > s.mostSteps {
		s.mostSteps, s.farthest = steps, i
	}
	if right {
		return near, true
	}
	s.wrong = append(s.wrong, i)
	if class := &s.classes[c]; ulp > class.wrongTop || ulp == class.wrongTop && s.x[0] < class.wrongOperand {
		class.wrongTop, class.wrongElement, class.wrongOperand = ulp, i, s.x[0]
	}
	return 0, false
}

// size returns the bits of a magnitude, which are in the same order as magnitudes are, with NaN last.
func size(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }

// skippable counts the first elements that are a NaN for a NaN, or the reference's result with an error of no interest.
// Most are.
//
//go:noinline
func skippable[T uint32 | uint64](operands, wants, poisons, gots []T, rests []float32, limits *[classes]uint32) int {
	frac, doubledInf := 23, uint64(0xff<<24)
	if unsafe.Sizeof(T(0)) == 8 {
		frac, doubledInf = 52, 0x7ff<<53
	}
	operands, wants, poisons, gots = operands[:len(rests)], wants[:len(rests)], poisons[:len(rests)], gots[:len(rests)]
	for i, rest := range rests {
		if got, want := gots[i], wants[i]; got == want {
			if size(rest) >= limits[operands[i]>>frac%classes] {
				return i
			}
		} else if want<<1 <= T(doubledInf) || got<<1 <= T(doubledInf) || got == poisons[i] {
			return i
		}
	}
	return len(rests)
}

// allows reports whether the rule and its advice are sure to allow a result that is not the reference's.
// It vouches for no error so large that a float32 would lose the estimate's places.
func (s *screening) allows(want uint64, steps float64, rest float32) bool {
	ulp, value := math.Abs(float64(rest))+fast.Slack, s.Row.Result.Float64(want)
	for r := s.Rule; r != nil; r = r.Advice {
		if r.Bound == nil ||
			r.Prescribed != nil && r.Prescribed(s.x, num.Real{Hi: value, Lo: math.SmallestNonzeroFloat64}) {
			return false
		}
		if bound := r.Bound(s.x); !(ulp <= bound.ULP || bound.FromRounded && steps <= bound.Steps) {
			return false
		}
	}
	return ulp < far
}

// far is the error in ulp from which a result is no near miss.
const far = 64

// certainError returns the error of a result that the rule is sure to refuse, and otherwise zero. It leaves
// alone what flushing might excuse, and each bound that is not a plain count.
func (s *screening) certainError(got, want uint64, steps float64, rest float32) float64 {
	t, bound := s.Row.Result, s.Bound(s.x)
	if t.Abs(s.x[0]) < t.MinNormal() || t.Abs(want) < t.MinNormal() || t.IsZero(got) || !t.IsFinite(got) ||
		bound.Absolute != 0 || bound.Relative != 0 {
		return 0
	}
	value := t.Float64(want)
	unit := value - t.Float64(want-1)
	if ulp := math.Abs((t.Float64(got)-value)/unit - float64(rest)); min(ulp, steps) > max(bound.ULP, bound.Steps)+far {
		return ulp
	}
	return 0
}

func (s *screening) consider(c candidate) {
	if math.IsNaN(float64(c.ulp)) {
		s.doubtful = append(s.doubtful, c.element)
		return
	}
	class := &s.classes[c.class]
	if c.ulp >= class.top {
		class.top, class.element = c.ulp, c.element
	}
	if class.top < negligible {
		s.limits[c.class] = size(class.top) + 1
		return
	}
	s.limits[c.class] = size(class.top - 2*fast.Slack)
	if len(s.candidates) == cap(s.candidates) {
		s.prune()
		s.candidates = slices.Grow(s.candidates, len(s.candidates)+256)
	}
	s.candidates = append(s.candidates, c)
}

// prune drops the candidates that have been left behind.
func (s *screening) prune() {
	s.candidates = slices.DeleteFunc(s.candidates, func(c candidate) bool { return size(c.ulp) < s.limits[c.class] })
}
