package source

import (
	"slices"
	"sort"
	"strings"
)

// Code is a text of C or PTX as its tokens, with each bracket paired with its closer. Places in it count tokens.
type Code struct {
	// Words holds the text of each token.
	Words []string
	// Directives holds those of the preprocessor, which are not among Words.
	Directives []Directive

	// offsets has where each word starts in the text, and closed the place after each bracket's closer, or zero.
	offsets, closed []int32
}

// Directive is a line for the preprocessor.
type Directive struct {
	Keyword string
	// Words holds the tokens that follow the keyword.
	Words []string

	before int // the place of the word that follows it
}

// ReadCode reads a text as it is written: it expands no macro, and takes every branch of an #if.
func ReadCode(text string) *Code {
	c := &Code{Words: make([]string, 0, len(text)/4), offsets: make([]int32, 0, len(text)/4)}
	for t := range tokensOf(text, true) {
		if !t.isDirective() {
			c.Words, c.offsets = append(c.Words, t.text), append(c.offsets, int32(t.start))
		} else if words := WordsOf(t.text[1:]); words != nil {
			c.Directives = append(c.Directives, Directive{words[0], words[1:], len(c.Words)})
		}
	}
	return c.paired()
}

var closers = map[string]string{"(": ")", "[": "]", "<": ">"}

// paired pairs the brackets. One that is still open at the end of its statement has no closer, nor has a < that
// turns out to be a comparison. A brace that is never closed reaches to the end.
func (c *Code) paired() *Code {
	c.closed = make([]int32, len(c.Words))
	var open []int
	innermost := func() string {
		if len(open) == 0 {
			return "{"
		}
		return c.Words[open[len(open)-1]]
	}
	for i, word := range c.Words {
		ends := word == ";" || word == "}"
		// Empty braces may stand among a template's arguments.
		endsComparison := word == ")" || word == "]" || word == "{" && c.At(i+1) != "}"
		for ends && innermost() != "{" || endsComparison && innermost() == "<" {
			open = open[:len(open)-1]
		}
		switch word {
		case "{":
			open, c.closed[i] = append(open, i), int32(len(c.Words))
		case "(", "[", "<":
			open = append(open, i)
		case "}", ")", "]", ">":
			if len(open) > 0 && (word == "}" || word == closers[innermost()]) {
				c.closed[open[len(open)-1]], open = int32(i+1), open[:len(open)-1]
			}
		}
	}
	return c
}

// At returns the word at a place, or "" beyond either end.
func (c *Code) At(i int) string {
	if i < 0 || i >= len(c.Words) {
		return ""
	}
	return c.Words[i]
}

// After returns the place after a word, or after the bracket that closes it.
func (c *Code) After(i int) int { return max(i+1, int(c.closed[i])) }

// Offsets returns where a word starts and ends in the text.
func (c *Code) Offsets(i int) (start, end int) {
	return int(c.offsets[i]), int(c.offsets[i]) + len(c.Words[i])
}

// DirectivesAmong returns those that stand between the first and the last of some words.
func (c *Code) DirectivesAmong(from, to int) []Directive {
	before := func(i int) int {
		return sort.Search(len(c.Directives), func(d int) bool { return c.Directives[d].before >= i })
	}
	return c.Directives[before(from+1):before(max(from+1, to))]
}

// attributes are the words that declare nothing, though a parenthesis follows.
var attributes = strings.Fields(`__attribute__ __attribute __declspec __launch_bounds__ __maxnreg__ __cluster_dims__
	__align__ alignas _Alignas decltype typeof __typeof__ noexcept throw requires asm __asm __asm__ _Pragma`)

// skipAttributes returns the first place from i on that holds no attribute, and no head of a template.
func (c *Code) skipAttributes(i int) int {
	for {
		switch {
		case c.At(i+1) == "(" && slices.Contains(attributes, c.At(i)), c.At(i+1) == "<" && c.At(i) == "template":
			i = c.After(i + 1)
		case c.At(i) == "[" && c.At(i+1) == "[":
			i = c.After(i)
		case c.At(i) == "final" || c.At(i) == "noexcept":
			i++
		default:
			return i
		}
	}
}

// Plain returns some words without their attributes, and without the heads of templates.
func (c *Code) Plain(from, to int) (words []string) {
	for i := c.skipAttributes(from); i < to; i = c.skipAttributes(i + 1) {
		words = append(words, c.Words[i])
	}
	return words
}

// Find returns the first place of a word among those that Plain would return, or else to.
func (c *Code) Find(from, to int, word string) int {
	i := c.skipAttributes(from)
	for i < to && c.Words[i] != word {
		i = c.skipAttributes(i + 1)
	}
	return min(i, to)
}

// Items returns the plain words of each item of the list in a pair of brackets.
func (c *Code) Items(open int) (items [][]string) {
	for i, start, end := open+1, open+1, c.After(open)-1; i <= end; i = c.After(i) {
		if c.Words[i] == "," || i == end && i > start {
			items, start = append(items, c.Plain(start, i)), i+1
		}
	}
	return items
}
