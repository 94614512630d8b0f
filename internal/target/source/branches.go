package source

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/target"
)

// role is what a directive does to an #if.
type role uint8

const (
	notOfIf role = iota
	opensIf
	continuesIf
	closesIf
)

// roles holds the role of each directive that has one, by its keyword.
var roles = map[string]role{
	"if": opensIf, "ifdef": opensIf, "ifndef": opensIf,
	"elif": continuesIf, "elifdef": continuesIf, "elifndef": continuesIf, "else": continuesIf,
	"endif": closesIf,
}

// branchesOf lists the text of each branch of each #if in a file, in the order of their starts.
func branchesOf(file string, tokens []token) (all []span) {
	var open []int
	for _, t := range tokens {
		if !t.isDirective() {
			continue
		}
		keyword, _ := directiveOf(t)
		role := roles[keyword]
		if role >= continuesIf && len(open) > 0 {
			all[open[len(open)-1]].end, open = t.start, open[:len(open)-1]
		}
		if role == opensIf || role == continuesIf {
			open, all = append(open, len(all)), append(all, span{file, t.end, t.end})
		}
	}
	return all
}

// ClosesForSure reports whether the braces among some words pair up as they seem to, whichever way each #if goes.
func (c *Code) ClosesForSure(from, to int) bool {
	depth := 0
	count := func(until int) {
		for ; from < until; from++ {
			switch c.Words[from] {
			case "{":
				depth++
			case "}":
				depth--
			}
		}
	}
	var atIf []int // the depth at each #if that is open
	for _, d := range c.DirectivesAmong(from, to) {
		count(d.before)
		switch role, n := roles[d.Keyword], len(atIf)-1; {
		case role == notOfIf:
		case role == opensIf:
			atIf = append(atIf, depth)
		case n < 0, role == continuesIf && atIf[n] != depth:
			return false
		case role == closesIf:
			atIf = atIf[:n]
		}
	}
	count(to)
	return depth == 0
}

// Branches is the branches of every #if in a source and its headers. Only the compiler knows which it takes.
type Branches struct {
	src   target.Source
	texts map[string]string
	all   []span
}

// FindBranches finds them. It passes over the guards of headers.
func FindBranches(src target.Source) *Branches {
	b := &Branches{src: src, texts: map[string]string{}}
	if !src.Dialect.Facts().C {
		return b
	}
	b.texts[""] = string(uncommented(src.Text))
	for name, text := range src.Headers {
		b.texts[name] = string(uncommented(text))
	}
	for _, name := range slices.Sorted(maps.Keys(b.texts)) {
		tokens := slices.Collect(tokensOf(b.texts[name], true))
		branches := branchesOf(name, tokens)
		if name != "" && isGuarded(tokens) {
			branches = branches[1:]
		}
		b.all = append(b.all, branches...)
	}
	return b
}

// Count counts them.
func (b *Branches) Count() int { return len(b.all) }

const branchMark = "bitexact_takes_branch_"

var takenMark = regexp.MustCompile(branchMark + `(\d+)`)

// Trapped returns the source with an #error in each of some branches.
func (b *Branches) Trapped(branches []int) target.Source {
	return b.edit(branches, func(i int) (span, string) {
		s := b.all[i]
		return span{s.file, s.start, s.start}, fmt.Sprint("\n#error ", branchMark, i)
	})
}

// Taken lists the branches whose #error a compiler's log reports.
func (b *Branches) Taken(log string) (branches []int) {
	for _, m := range takenMark.FindAllStringSubmatch(log, -1) {
		i, _ := strconv.Atoi(m[1]) // Trapped wrote it
		branches = append(branches, i)
	}
	return branches
}

// Without returns the source with nothing in some branches.
func (b *Branches) Without(branches []int) target.Source {
	return b.edit(branches, func(i int) (span, string) { return b.all[i], "\n" })
}

// edit replaces some text for each of some branches, unless that lies within what has been replaced.
func (b *Branches) edit(branches []int, replace func(branch int) (span, string)) target.Source {
	edited, done := map[string]*strings.Builder{}, map[string]int{}
	for name := range b.texts {
		edited[name] = new(strings.Builder)
	}
	for _, i := range slices.Sorted(slices.Values(branches)) {
		if s, text := replace(i); s.start >= done[s.file] {
			edited[s.file].WriteString(b.texts[s.file][done[s.file]:s.start] + text)
			done[s.file] = s.end
		}
	}
	src := b.src
	src.Headers = maps.Clone(src.Headers)
	for name, text := range b.texts {
		if whole := []byte(edited[name].String() + text[done[name]:]); name == "" {
			src.Text = whole
		} else {
			src.Headers[name] = whole
		}
	}
	return src
}
