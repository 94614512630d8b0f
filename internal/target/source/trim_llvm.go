package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// irPlaces matches what ties IR to the files that it was compiled from.
	irPlaces = regexp.MustCompile(`(?m)^(?:source_filename\b|!llvm\.(?:dbg\.cu|ident|commandline)\b|[ \t]*#dbg_|` +
		`[ \t]*(?:tail )?call void @llvm\.dbg\.).*\n?|(?:,\s*|[ \t]+)!(?:dbg|DIAssignID|heapallocsite) !\d+`)
	irDebugNode = regexp.MustCompile(`(?m)^(!\d+) = (?:distinct )?!DI`)
	irElement   = regexp.MustCompile(`, (!\d+)\b`)
	irList      = regexp.MustCompile(`(?m)^(![A-Za-z][\w.-]*) = !\{([!\d, ]*)\}[ \t]*$`)
)

// plainIR returns IR without comments and debugging information, and with a line for each element of a named list.
func plainIR(text string) string {
	text = irPlaces.ReplaceAllString(uncommentedIR(text), "")
	debugging := map[string]bool{}
	for _, m := range irDebugNode.FindAllStringSubmatch(text, -1) {
		debugging[m[1]] = true
	}
	text = irElement.ReplaceAllStringFunc(text, func(element string) string { // as in the description of a loop
		if debugging[element[len(", "):]] {
			return ""
		}
		return element
	})
	return irList.ReplaceAllStringFunc(text, func(list string) string {
		m := irList.FindStringSubmatch(list)
		var lines []string
		for element := range strings.SplitSeq(m[2], ",") {
			lines = append(lines, fmt.Sprintf("%s = !{%s}", m[1], strings.TrimSpace(element)))
		}
		return strings.Join(lines, "\n")
	})
}

func (p *Parts) divideLLVM(entry string) {
	text := plainIR(string(p.src.Text)) + "\n"
	p.texts[""] = []byte(text)
	nodes := map[string]*part{}
	var elements []*part
	for _, e := range ReadIR(text) {
		x := p.add(&part{spans: []span{{"", e.start, e.start + len(e.Text)}}, always: e.Name == ""})
		for _, name := range append([]string{e.Name}, e.Uses...) {
			x.uses = append(x.uses, strings.ReplaceAll(name, `"`, ""))
		}
		switch name := x.uses[0]; {
		case name == "":
		case irList.MatchString(e.Text):
			elements = append(elements, x)
		default:
			x.defines, x.always, nodes[name] = []string{name}, e.IsFunction() && isEntry(entry, name[1:]), x
			if strings.Contains(e.Text, " comdat") { // which may have the same name without saying so
				x.uses = append(x.uses, "$"+name[1:])
			}
		}
	}
	// An element of a list, such as the mark of a kernel, stays with the function that it is about.
	for _, x := range elements {
		if node := nodes[x.uses[len(x.uses)-1]]; node != nil {
			x.defines = slices.DeleteFunc(slices.Clone(node.uses), func(name string) bool {
				return !strings.HasPrefix(name, "@")
			})
		}
		x.always = len(x.defines) == 0
	}
}
