package ptx

import "strings"

// isTuning reports whether the directive may stand between a function's parameters and its body.
func isTuning(word string) bool {
	switch word {
	case "maxnreg", "local_maxnreg", "maxntid", "reqntid", "minnctapersm", "maxnctapersm", "noreturn", "pragma",
		"explicitcluster",
		"reqnctapercluster", "maxclusterrank", "blocksareclusters", "abi_preserve", "abi_preserve_control":
		return true
	}
	return false
}

// isDirective reports whether the directive may stand as a statement.
func isDirective(word string) bool {
	return word == "file" || word == "loc" || word == "target" || word == "section" || endsInSemicolon(word)
}

func (p *parser) directive() *Directive {
	head := p.next()
	d := &Directive{Name: head.text}
	switch {
	case d.Name == "section":
		d.Args = "." + p.take(tokDotted, "a section's name").text
		d.Args += " {\n" + p.enclosed("{", "}") + "\n}"
	case endsInSemicolon(d.Name):
		d.Args = p.textWhile(func() bool { return !p.is(";") })
		p.expect(";")
	case d.Name == "target":
		for d.Args = p.take(tokName, "a target").text; p.accept(","); {
			d.Args += ", " + p.take(tokName, "a target").text
		}
	case isTuning(d.Name):
		d.Args = p.textWhile(func() bool { return p.tok.kind == tokNumber || p.is(",") })
	default: // .file and .loc have numbers and strings, and names only after a comma
		named := false
		d.Args = p.textWhile(func() bool {
			named = named || p.is(",")
			return p.tok.kind == tokNumber || p.tok.kind == tokString || p.is(",") || p.is("+") ||
				named && p.tok.kind == tokName && p.tok.line == head.line
		})
	}
	return d
}

// enclosed returns the text between a bracket and its partner.
func (p *parser) enclosed(left, right string) string {
	p.expect(left)
	depth := 0
	text := p.textWhile(func() bool {
		if p.is(left) {
			depth++
		} else if p.is(right) {
			depth--
		}
		return depth >= 0
	})
	p.expect(right)
	return text
}

// textWhile returns the tokens up to the first that more refuses. Each gap becomes one space or one line break.
func (p *parser) textWhile(more func() bool) string {
	var text strings.Builder
	for line := p.tok.line; p.tok.kind != tokEOF && more(); {
		if p.tok.line != line {
			text.WriteByte('\n')
		} else if text.Len() > 0 && !p.touching() {
			text.WriteByte(' ')
		}
		t := p.next()
		text.WriteString(p.src[t.start:t.end])
		line = t.line
	}
	return text.String()
}
