package op

import (
	"slices"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Inputs that suit a kernel's operands seldom suit the calls deep in its expression. So for each call, this
// file takes operands that suit its op, and works back from them to the kernel's.

// plans holds the plan of each op that has been aimed at.
var plans sync.Map

func planOf(r *Row) inputs.Plan {
	plan, ok := plans.Load(r)
	if !ok {
		plan, _ = plans.LoadOrStore(r, r.InputSpec().Plan())
	}
	return plan.(inputs.Plan)
}

const (
	// aimedCases bounds the inputs that are taken from the draws of one call's op, and from its directed cases.
	aimedCases = 96
	// crossedEdges bounds the edges of each of three or more operands. The aimed cases do more than their whole cross
	// would.
	crossedEdges = 12
)

// aim is the recipe of a composed op.
func (e *Expr) aim(p *inputs.Plan) {
	if e.IsPlain() {
		if e.Op.Inputs != nil {
			e.Op.Inputs(p)
		}
		return
	}
	a := aimer{r: inputs.NewRand(0), values: map[*Expr]Ref{}}
	seen := map[string]bool{}
	for call := range e.All {
		if call.Op == nil || seen[call.String()] {
			continue
		}
		seen[call.String()] = true
		a.aimAt(call, p)
	}
	for i := 0; i < len(p.Edges) && len(p.Edges) > 2; i++ {
		p.Edges[i] = p.Edges[i][:min(len(p.Edges[i]), crossedEdges)]
	}
}

// aimAt adds the inputs that bring one call's own edges and cases to its operands.
func (a *aimer) aimAt(call *Expr, p *inputs.Plan) {
	add := func(steer func()) {
		a.x = make(Args, len(p.Args))
		for i, t := range p.Args {
			a.x[i] = a.r.Value(t)
		}
		steer()
		p.Directed = append(p.Directed, a.x)
	}
	plan := planOf(call.Op)
	for j, arg := range call.Args {
		if arg.IsLiteral() {
			continue
		}
		for _, edge := range plan.Edges[j] {
			add(func() { a.reach(arg, edge) })
		}
		for _, other := range call.Args {
			for k := 0; k < 18 && other != arg && other.Type == arg.Type; k++ {
				add(func() { a.reach(arg, beside(arg.Type, a.value(other), k)) })
			}
		}
	}
	reachAll := func(x Args) {
		for j, arg := range call.Args {
			a.reach(arg, x[j])
		}
	}
	for k := 0; k < aimedCases && call.Op.Inputs != nil; k++ {
		x := make(Args, len(call.Args))
		plan.Draws[len(plan.Draws)-1-k%len(plan.Draws)](a.r, x)
		add(func() { reachAll(x) })
		if k < len(plan.Directed) {
			add(func() { reachAll(plan.Directed[a.r.Below(len(plan.Directed))]) })
		}
	}
	computed := func(arg *Expr) bool { return arg.Operand < 0 }
	if call.Op.Inputs != nil && !slices.ContainsFunc(call.Args, computed) {
		p.Draws = append(p.Draws, call.loadedDraw(plan, p.Args))
	}
}

// beside returns, by turns, a value and its two neighbours, and those of its negation.
func beside(t num.Type, value uint64, turn int) uint64 {
	if turn%6 >= 3 {
		value = inputs.Negated(t, value)
	}
	return value + uint64(turn%3-1)
}

// loadedDraw returns the draws of a call whose operands are all loaded, as one of the kernel's.
func (e *Expr) loadedDraw(plan inputs.Plan, types []num.Type) inputs.Draw {
	return func(r *inputs.Rand, x Args) {
		for i, t := range types {
			x[i] = r.Value(t)
		}
		own := make(Args, len(e.Args))
		plan.Draws[r.Below(len(plan.Draws))](r, own)
		for j, arg := range e.Args {
			x[arg.Operand] = own[j]
		}
	}
}

// aimer changes one input, x.
type aimer struct {
	r      *inputs.Rand
	x      Args
	values map[*Expr]Ref
}

func (a *aimer) value(e *Expr) uint64 {
	if a.values[e] == nil {
		a.values[e] = e.Evaluator()
	}
	return a.values[e](a.x)
}

// reach changes the input so that an expression has a value, or comes near it. It may fail.
func (a *aimer) reach(e *Expr, want uint64) {
	want &= e.Type.Mask()
	if e.Operand >= 0 {
		a.x[e.Operand] = want
	}
	if !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.IsLiteral() }) {
		return
	}
	x, j := make(Args, len(e.Args)), a.r.Below(len(e.Args))
	for i, arg := range e.Args {
		x[i] = a.value(arg)
	}
	for e.Args[j].IsLiteral() {
		j = (j + 1) % len(x)
	}
	t, now, other := e.Args[j].Type, x[j], x[(j+1)%len(x)]
	gives := func(operand uint64) uint64 {
		x[j] = operand & t.Mask()
		return e.Op.Ref(x)
	}
	// These undo the bitwise and the wrapping operators, and keep the bits that do not matter as they are.
	count, wide := other&63, e.Type.Extend(want)
	for _, guess := range [...]uint64{
		want | now&^other, want ^ now&other, want | now&^e.Type.Mask(), want<<count | now&(1<<count-1),
		want>>count | now&^(t.Mask()>>count),
		wide, want - other, want + other, other - want, want ^ other, ^want, -want,
	} {
		if gives(guess) == want {
			a.reach(e.Args[j], guess)
			return
		}
	}
	a.reach(e.Args[j],
		a.bisect(t, now, func(operand uint64) bool { return e.Type.Rank(gives(operand)) < e.Type.Rank(want) }))
}

// bisect returns an operand on one side of a place where a test changes its answer, or else the one that it starts
// from.
func (a *aimer) bisect(t num.Type, from uint64, test func(uint64) bool) uint64 {
	sign, start := from&t.SignBit(), test(from)
	ends := []uint64{sign, sign | (t.SignBit() - 1), sign ^ t.SignBit(), t.Mask() ^ sign, from ^ t.SignBit()}
	if t.IsFloat() {
		ends[1], ends[3] = sign|t.Greatest(), sign^t.SignBit()|t.Greatest()
	}
	i := slices.IndexFunc(ends, func(end uint64) bool { return test(end) != start })
	if i < 0 {
		return from
	}
	return a.r.Pick(inputs.Bisect(from, ends[i], test))
}
