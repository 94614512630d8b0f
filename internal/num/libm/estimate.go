package libm

import "math"

// estimator holds the formulas again, in plain float64. That is several times quicker than
// balls, and decides nearly every result of half and float.
//
// An estimate has a relative error below 2^-estimateBits, or is NaN where cancellation would
// spoil that. No formula loses more than some tens of roundings, of 2^-53 each, except that exp
// multiplies the error of its argument by up to 208. Past 2^±300, an estimate says only that
// the value lies that far out, and so it may overflow or underflow.
type estimator struct {
	pi, ln10, rootPi float64
	ln2              fast
	kernels          [len(kernels)][]float64 // an even number of coefficients each
	tables           *calc[fast]
}

const estimateBits = 40

func newEstimator(from *calc[fast]) *estimator {
	e := &estimator{pi: from.pi.hi, ln10: from.ln10.hi, rootPi: from.rootPi.hi, ln2: from.ln2, tables: from}
	for i, s := range kernels {
		tail := newPolynomial(s, 46).tail
		e.kernels[i] = make([]float64, len(tail)+len(tail)%2)
		for k, coefficient := range tail {
			e.kernels[i][k] = coefficient.hi
		}
	}
	return e
}

// series takes two terms in a step, which halves the chain of dependent operations.
func (e *estimator) series(which int, x float64) float64 {
	c, square, sum := e.kernels[which], x*x, 0.0
	for i := len(c) - 1; i > 0; i -= 2 {
		sum = float64(sum*square) + (float64(c[i]*x) + c[i-1])
	}
	return sum
}

func (e *estimator) exp(x float64) float64 {
	switch {
	case x < -700:
		return 0
	case !(x <= 700):
		return x * inf
	}
	k := math.RoundToEven(x * math.Log2E)
	r := math.FMA(-k, e.ln2.lo, math.FMA(-k, e.ln2.hi, x))
	return float64(math.FMA(r, e.series(expSeries, r), 1) * pow2(int(k)))
}

func (e *estimator) expm1(x float64) float64 {
	if math.Abs(x) < 0.34 {
		return float64(x * e.series(expSeries, x))
	}
	return e.exp(x) - 1
}

func (e *estimator) sinh(x float64) float64 {
	v := e.expm1(x)
	return (v + 1/(1+1/v)) / 2
}

func (e *estimator) cosh(x float64) float64 {
	v := e.exp(x)
	return (v + 1/v) / 2
}

func (e *estimator) tanh(x float64) float64 {
	v := e.expm1(x + x)
	return v / (v + 2)
}

func (e *estimator) log(x float64) float64 {
	if !(0x1p-1000 < x && x < 0x1p1000) {
		return math.NaN()
	}
	k := int((math.Float64bits(x)+1<<51)>>52) - 1023
	m := float64(x * pow2(-k)) // in [3/4, 3/2)
	j := math.RoundToEven(m * 64)
	a := float64(j / 64)
	return math.FMA(float64(k), e.ln2.hi, e.tables.logs[int(j)]().hi) + e.twiceAtanh((m-a)/(m+a))
}

func (e *estimator) twiceAtanh(r float64) float64 {
	return float64((r + r) * e.series(atanhSeries, r*r))
}

func (e *estimator) log1p(x float64) float64 {
	if math.Abs(x) < 1.0/128 {
		return e.twiceAtanh(x / (x + 2))
	}
	sum, err := twoSum(1, x)
	return e.log(sum) + err/sum
}

func (e *estimator) log2(x float64) float64  { return e.log(x) / e.ln2.hi }
func (e *estimator) log10(x float64) float64 { return e.log(x) / e.ln10 }
func (e *estimator) acosh(x float64) float64 { return e.log1p(x - 1 + math.Sqrt((x-1)*(x+1))) }
func (e *estimator) atanh(x float64) float64 { return e.log1p((x+x)/(1-x)) / 2 }

func (e *estimator) asinh(x float64) float64 {
	return e.log1p(x + x*x/(1+math.Sqrt(math.FMA(x, x, 1))))
}

func (e *estimator) power(a power) float64 {
	switch {
	case a.x == 2:
		return e.exp(e.ln2.hi * a.p / a.q)
	case a.x == 10:
		return e.exp(e.ln10 * a.p / a.q)
	case a.p == -1 && a.q == 2:
		return 1 / math.Sqrt(a.x)
	}
	return e.exp(e.log(a.x) * a.p / a.q)
}

func (e *estimator) norm(x []float64) float64 {
	var sum float64
	for _, v := range x {
		sum += float64(v * v)
	}
	return math.Sqrt(sum)
}

func (e *estimator) rnorm(x []float64) float64 { return 1 / e.norm(x) }

func (e *estimator) reduce(x float64) (q int, r float64) {
	if x < 0.75 {
		return 0, x
	}
	q, f := fastQuarterTurns(x)
	return q, f.hi * (e.pi / 2)
}

func (e *estimator) reducePi(x float64) (q int, r float64) {
	q, f := halves(x)
	return q, f * e.pi
}

func (e *estimator) sine(q int, r float64) float64 {
	factor := [2]float64{r, 1}[q&1] * float64(1-q&2)
	return factor * e.series(sinSeries+q&1, -r*r)
}

func (e *estimator) cosine(q int, r float64) float64  { return e.sine(q+1, r) }
func (e *estimator) tangent(q int, r float64) float64 { return e.sine(q, r) / e.sine(q+1, r) }
func (e *estimator) sin(x float64) float64            { return e.sine(e.reduce(x)) }
func (e *estimator) cos(x float64) float64            { return e.cosine(e.reduce(x)) }
func (e *estimator) tan(x float64) float64            { return e.tangent(e.reduce(x)) }
func (e *estimator) sinpi(x float64) float64          { return e.sine(e.reducePi(x)) }
func (e *estimator) cospi(x float64) float64          { return e.cosine(e.reducePi(x)) }
func (e *estimator) tanpi(x float64) float64          { return e.tangent(e.reducePi(x)) }

func (e *estimator) atan2(p ray) float64 {
	x := min(p.y, math.Abs(p.x)) / max(p.y, math.Abs(p.x))
	j := math.RoundToEven(x * 64)
	a := float64(j / 64)
	x = (x - a) / math.FMA(x, a, 1)
	v := math.FMA(x, e.series(atanhSeries, -x*x), e.tables.atans[int(j)]().hi)
	if p.y > math.Abs(p.x) {
		v = float64(e.pi/2) - v
	}
	if p.x < 0 {
		return e.pi - v
	}
	return v
}

func (e *estimator) asin(x float64) float64   { return e.atan2(ray{x, math.Sqrt(math.FMA(-x, x, 1))}) }
func (e *estimator) acos(x float64) float64   { return e.atan2(ray{math.Sqrt(math.FMA(-x, x, 1)), x}) }
func (e *estimator) asinpi(x float64) float64 { return e.asin(x) / e.pi }
func (e *estimator) acospi(x float64) float64 { return e.acos(x) / e.pi }
func (e *estimator) atan2pi(p ray) float64    { return e.atan2(p) / e.pi }

// erf takes an x of magnitude up to 7.
func (e *estimator) erf(x float64) float64 {
	sum, term, square := 1.0, 1.0, float64(x*x)
	for k := 1.5; term > sum*0x1p-52; k++ {
		term = float64(term * (square / k))
		sum += term
	}
	return (x + x) * sum / (e.rootPi * e.exp(square))
}

func (e *estimator) erfc(x float64) float64 {
	switch {
	case x < 1.25:
		return 1 - e.erf(x)
	case x > 15:
		return 0
	}
	return math.NaN()
}

func (e *estimator) normcdf(x float64) float64 { return e.erfc(-x/math.Sqrt(2)) / 2 }

// gammaParts is as for balls. The logarithm is within 2^-50 of itself, or of 32 if that is more.
func (e *estimator) gammaParts(x float64) (log, factor float64) {
	if x < 0 {
		log, factor = e.gammaParts(1 - x)
		return -log, e.pi / (factor * math.Abs(e.sinpi(-x)))
	}
	divisor := 1.0
	for ; x < 10; x++ {
		divisor *= x
	}
	var sum float64
	for k, c, step := 6, e.tables.stirling(), 1/(x*x); k >= 0; k-- {
		sum = float64(sum*step) + c[k].hi
	}
	return math.FMA(x-0.5, e.log(x), sum/x-x), e.rootPi * math.Sqrt(2) / divisor
}

func (e *estimator) lgamma(x float64) float64 {
	log, factor := e.gammaParts(x)
	if v := log + e.log(factor); math.Abs(v) > math.Abs(log)/32 && finite(v) {
		return v
	}
	return math.NaN()
}

func (e *estimator) tgamma(x float64) float64 {
	log, factor := e.gammaParts(x)
	return e.exp(log) * factor
}
