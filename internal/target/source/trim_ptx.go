package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

var (
	// ptxPlaces matches what ties PTX to the files that it was compiled from.
	ptxPlaces = regexp.MustCompile(`(?m)^[ \t]*(?:\.file\s+\d+\s*"|@@DWARF\b).*\n?|` +
		`^[ \t]*\.loc(?:[ \t]+\d+){3}(?:[ \t]*,.*)?[ \t]*\n?`)
	ptxDebugTarget = regexp.MustCompile(`(?m)^(\s*\.target\b.*?),\s*debug\b`)
	// ptxHead matches the directives that end without a semicolon.
	ptxHead = regexp.MustCompile(`^\.(?:version\s+[\d.]+|target\s+\w+(?:\s*,\s*\w+)*|address_size\s+\d+)`)
)

func (p *Parts) dividePTX(entry string) {
	text := ptxDebugTarget.ReplaceAll(ptxPlaces.ReplaceAll(uncommented(p.src.Text), nil), []byte("$1"))
	p.texts[""] = text
	code := string(text)
	tokens := slices.Collect(tokensOf(code, true))
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.text
	}
	c := (&Code{Words: words}).paired()
	for at := 0; at < len(tokens); {
		x, end := new(part), at+1
		if head := ptxHead.FindString(code[tokens[at].start:]); head != "" || tokens[at].isDirective() {
			for x.always = true; end < len(tokens) && tokens[end].start < tokens[at].start+len(head); {
				end++
			}
		} else {
			x.defines, end = readPTXStatement(c, at)
			x.always = x.defines == nil
		}
		for i := at; i < end; i++ {
			if IsName(words[i]) && c.At(i-1) != "." && c.At(i-1) != "%" {
				x.uses = append(x.uses, words[i])
			} else if words[i] == "%" {
				x.uses = append(x.uses, "%"+c.At(i+1))
			}
		}
		x.spans = []span{{"", tokens[at].start, tokens[end-1].end}}
		if c.At(at+1) != "section" {
			launched := slices.ContainsFunc(x.defines, func(name string) bool { return isEntry(entry, name) })
			p.add(x).always = x.always || launched
		}
		at = end
	}
}

// readPTXStatement returns the names that a function or a variable has, and the place after it.
func readPTXStatement(c *Code, start int) (names []string, end int) {
	initialized := false
	for i := start; i < len(c.Words); i = c.After(i) {
		isPragma := c.At(i-2) == "pragma" && i-3 > start // between a function's head and its body
		switch word := c.Words[i]; {
		case word == ";" && !isPragma, word == "{" && !initialized:
			return names, c.After(i)
		case word == "=" || word == ",":
			initialized = word == "="
		case IsName(word) && !initialized && c.At(i-1) == "%":
			names = append(names, "%"+word)
		case IsName(word) && !initialized && c.At(i-1) != "." && (c.At(start+1) != "alias" || names == nil):
			names = append(names, word)
		}
	}
	return names, len(c.Words)
}

// isEntry reports whether a symbol may be that of an entry point, which may go by its name in C++.
func isEntry(entry, symbol string) bool {
	name := demangle.Filter(symbol, demangle.NoParams)
	bare := demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams)
	return entry == symbol || entry == name || entry == demangle.Filter(symbol) ||
		entry == bare[strings.LastIndex(bare, ":")+1:]
}
