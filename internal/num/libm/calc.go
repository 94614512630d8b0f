package libm

import "sync"

// ball is what formulas compute with. A result holds every value that its operands allow.
type ball[T any] interface {
	add(T) T
	sub(T) T
	mul(T) T
	div(T) T
	neg() T
	sqrt() T
	scale(n int) T   // times 2^n
	widen(n int) T   // with 2^n more radius
	mid() T          // without its radius
	of(float64) T    // a finite number, exactly, in a ball of this one's precision
	top() int        // the least n for which the midpoint is below 2^n in magnitude
	float() float64  // the midpoint, roughly
	narrow() fast    // as a fast ball
	minus(fast) fast // the distance from an exact number, taken before narrowing
}

const topOfZero = -1 << 28

// calc is one precision to compute at, with its constants. Formulas are its methods.
type calc[T ball[T]] struct {
	bits                       int // series go on until what they leave out is below 2^-bits
	one, pi, ln2, ln10, rootPi T
	euler                      func() T
	stirling                   func() []T
	logs                       [97]func() T // of j/64, from j = 48
	atans                      [65]func() T // of j/64
	series                     func(which int, x T) T
	// quarterTurns returns q and f, where x >= 1/2 is (4k + q + f) * pi/2 and |f| <= 1/2.
	quarterTurns func(x float64) (q int, f T)
}

func (c *calc[T]) of(x float64) T { return c.one.of(x) }

// series is a power series that starts with 1.
type series struct {
	ratio func(k float64) (above, below float64) // of coefficient k to the one before
	reach float64                                // of the arguments that reduction leaves
}

const (
	expSeries   = iota // (e^x - 1) / x
	sinSeries          // sin(r) / r, at x = -r^2
	cosSeries          // cos(r), at x = -r^2
	atanhSeries        // atanh(r) / r at x = r^2, and atan(r) / r at x = -r^2
)

var kernels = [...]series{
	expSeries:   {func(k float64) (float64, float64) { return 1, k + 1 }, 0.35},
	sinSeries:   {func(k float64) (float64, float64) { return 1, (k + k) * (k + k + 1) }, 0.62},
	cosSeries:   {func(k float64) (float64, float64) { return 1, (k + k) * (k + k - 1) }, 0.62},
	atanhSeries: {func(k float64) (float64, float64) { return k + k - 1, k + k + 1 }, 1.0 / 16000},
}

// sum adds up a power series that starts with 1. By the time that its terms stop
// mattering, each must be at most half of the one before.
func (c *calc[T]) sum(x T, ratio func(k float64) (above, below float64)) T {
	sum, term := c.one, c.one
	for k := 1.0; term.top() > sum.top()-c.bits-5; k++ {
		above, below := ratio(k)
		term = term.mul(x).div(c.of(below))
		if above != 1 {
			term = term.mul(c.of(above))
		}
		sum = sum.add(term)
	}
	return sum.widen(term.top())
}

// atanRatio returns atan(p/q), and logRatio log(p/q). Both are for making constants.
func (c *calc[T]) atanRatio(p, q float64) T {
	r := c.of(p).div(c.of(q))
	return r.mul(c.sum(r.mul(r).neg(), kernels[atanhSeries].ratio))
}

func (c *calc[T]) logRatio(p, q float64) T {
	r := c.of(p - q).div(c.of(p + q))
	return r.mul(c.sum(r.mul(r), kernels[atanhSeries].ratio)).scale(1)
}

// eulerGamma is Brent and McMillan's: A/B - log n is within pi * e^(-4n) of the constant,
// where B is the sum of (n^k / k!)^2, and A weighs those terms by the harmonic numbers.
func (c *calc[T]) eulerGamma() T {
	n := float64(c.bits / 5)
	a, b, term, harmonic := c.of(0), c.one, c.one, c.of(0)
	for k := 1.0; k < 4*n; k++ {
		term = term.mul(c.of(n * n)).div(c.of(k * k))
		harmonic = harmonic.add(c.one.div(c.of(k)))
		a, b = a.add(term.mul(harmonic)), b.add(term)
	}
	return a.div(b).sub(c.log(c.of(n))).widen(-c.bits)
}

// newPi returns a calc that has pi, by Machin's formula, and no other constant.
func newPi(bits int) *calc[slow] {
	c := &calc[slow]{bits: bits, one: slow{prec: bits + 30}.of(1)}
	c.pi = c.atanRatio(1, 5).scale(4).sub(c.atanRatio(1, 239).scale(2))
	return c
}

func newSlowCalc(bits int) *calc[slow] {
	c := newPi(bits)
	c.ln2 = c.logRatio(2, 1)
	c.ln10 = c.ln2.mul(c.of(3)).add(c.logRatio(10, 8))
	c.rootPi = c.pi.sqrt()
	c.euler = sync.OnceValue(c.eulerGamma)
	c.stirling = sync.OnceValue(c.stirlingCoefficients)
	for j := 48; j < len(c.logs); j++ {
		c.logs[j] = sync.OnceValue(func() slow { return c.logRatio(float64(j), 64) })
	}
	c.atans[0] = func() slow { return c.of(0) }
	for j := 1; j < len(c.atans); j++ {
		c.atans[j] = sync.OnceValue(func() slow { return c.atans[j-1]().add(c.atanRatio(64, float64(64*64+j*(j-1)))) })
	}
	c.series = func(which int, x slow) slow { return c.sum(x, kernels[which].ratio) }
	c.quarterTurns = slowQuarterTurns(c.one)
	return c
}

const fastBits = 92

func newFastCalc(from *calc[slow]) *calc[fast] {
	narrow := func(constant func() slow) func() fast {
		return sync.OnceValue(func() fast { return constant().narrow() })
	}
	c := &calc[fast]{
		bits: fastBits, one: number(1), pi: from.pi.narrow(), ln2: from.ln2.narrow(), ln10: from.ln10.narrow(),
		rootPi: from.rootPi.narrow(), euler: narrow(from.euler), quarterTurns: fastQuarterTurns,
	}
	c.stirling = sync.OnceValue(c.stirlingCoefficients)
	for j := 48; j < len(c.logs); j++ {
		c.logs[j] = narrow(from.logs[j])
	}
	for j := range c.atans {
		c.atans[j] = narrow(from.atans[j])
	}
	var polynomials [len(kernels)]polynomial
	for i, s := range kernels {
		polynomials[i] = newPolynomial(s, fastBits)
	}
	c.series = func(which int, x fast) fast { return polynomials[which].at(x) }
	return c
}

func lazySlowCalc(bits int) func() *calc[slow] {
	return sync.OnceValue(func() *calc[slow] { return newSlowCalc(bits) })
}

var (
	slowCalcs = []func() *calc[slow]{lazySlowCalc(160), lazySlowCalc(320), lazySlowCalc(640)}
	fastCalc  = sync.OnceValue(func() *calc[fast] { return newFastCalc(slowCalcs[0]()) })
	plainCalc = sync.OnceValue(func() *estimator { return newEstimator(fastCalc()) })
)

// The receivers by which a formula is named for each kind of number.
type (
	plain   = *estimator
	quick   = *calc[fast]
	precise = *calc[slow]
)
