package stated

import (
	"math/rand/v2"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Contents gives an argument's elements as runs, one after another. A lone run
// without a Count fills the whole argument.
type Contents []Run

// Run is Count elements, or Count repetitions of Of. Exactly one of Is, From, File and Of is set.
type Run struct {
	// Is gives each element as a number, as 0x bits, or as one of the words below.
	Is Word `json:"is,omitempty"`
	// From copies consecutive elements of the Data of the named argument, beginning
	// at Start. That argument's bytes are read as this argument's type.
	From string `json:"from,omitempty"`
	// File is as From, for a file of the archive. Case.Load sets Bytes to the part of it that the run gives.
	File  string   `json:"file,omitempty"`
	Bytes []byte   `json:"-"`
	Start int      `json:"start,omitempty"`
	Of    Contents `json:"of,omitempty"`
	// Count is one if left out.
	Count int `json:"count,omitempty"`
	// Step is added to an integer Is for each further element, or to every Start
	// within Of for each further repetition.
	Step int `json:"step,omitempty"`
}

// Word is a scalar's text, as softfloat.Parse reads it, or one of the constants.
type Word string

// The words that are not numbers.
const (
	Random  Word = "random"  // Data: any integer, or any normal float, drawn from the seed
	Any     Word = "any"     // Want: not looked at, as befits padding
	Kept    Word = "kept"    // Want: what it was before the launch
	Checked Word = "checked" // Want: judged by the case's Check
)

// All returns the contents in which every element is the word.
func All(w Word) Contents { return Contents{{Is: w}} }

// Copy returns the contents that equal the start of another argument's Data.
func Copy(from string) Contents { return Contents{{From: from}} }

// Bits returns the contents that list the given bit patterns of a type.
func Bits(t num.Type, values ...uint64) Contents {
	var c Contents
	for _, v := range values {
		word := Word(t.Hex(v))
		if last := len(c) - 1; last >= 0 && c[last].Is == word {
			c[last].Count = c[last].times() + 1
		} else {
			c = append(c, Run{Is: word})
		}
	}
	return c
}

func (r Run) times() int { return max(r.Count, 1) }

// unit is the number of elements in one repetition.
func (r Run) unit() int {
	if r.Of != nil {
		return r.Of.length()
	}
	return 1
}

func (c Contents) length() int {
	n := 0
	for _, r := range c {
		n = min(n+min(r.times(), tooMany)*r.unit(), tooMany)
	}
	return n
}

// filling returns the contents with a lone run repeated to fill n elements.
func (c Contents) filling(n int) Contents {
	if len(c) != 1 || c[0].Count != 0 {
		return c
	}
	lone := c[0]
	lone.Count = n / max(lone.unit(), 1)
	return Contents{lone}
}

// has reports whether any run of elements, at any depth, meets the test.
func (c Contents) has(test func(Run) bool) bool {
	return slices.ContainsFunc(c, func(r Run) bool { return r.Of.has(test) || r.Of == nil && test(r) })
}

// rule is how an element is judged.
type rule uint8

const (
	ruleKept rule = iota
	ruleEqual
	ruleAny
	ruleChecked
)

var wordRules = map[Word]rule{Kept: ruleKept, Any: ruleAny, Checked: ruleChecked}

// expansion writes out valid contents, element by element.
type expansion struct {
	typ    num.Type
	rand   *rand.Rand
	source func(name string) []byte
	bits   []uint64
	rules  []rule
}

func (e *expansion) add(c Contents, shift int) {
	for _, r := range c {
		switch rule, special := wordRules[r.Is]; {
		case r.Of != nil:
			for i := range r.times() {
				e.add(r.Of, shift+i*r.Step)
			}
		case r.From != "":
			source := e.source(r.From)
			e.emit(r, ruleEqual, func(i int) uint64 { return e.typ.Load(source, shift+r.Start+i) })
		case r.File != "":
			e.emit(r, ruleEqual, func(i int) uint64 { return e.typ.Load(r.Bytes, i) })
		case r.Is == Random:
			e.emit(r, ruleEqual, func(int) uint64 { return inputs.Ordinary(e.typ, e.rand) })
		case special:
			e.emit(r, rule, func(int) uint64 { return 0 })
		default:
			first, _ := softfloat.Parse(e.typ, string(r.Is)) // Validate has read it
			e.emit(r, ruleEqual, func(i int) uint64 { return (first + uint64(i*r.Step)) & e.typ.Mask() })
		}
	}
}

func (e *expansion) emit(r Run, how rule, element func(i int) uint64) {
	for i := range r.times() {
		e.bits, e.rules = append(e.bits, element(i)), append(e.rules, how)
	}
}
