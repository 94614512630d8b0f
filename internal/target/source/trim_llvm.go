package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	irComment = regexp.MustCompile(`(?m)"[^"]*"|^[ \t]*;.*\n?|[ \t]*;.*`)
	// irPlaces matches what ties IR to the files that it was compiled from.
	irPlaces = regexp.MustCompile(`(?m)^(?:source_filename\b|!llvm\.(?:dbg\.cu|ident|commandline)\b|[ \t]*#dbg_|` +
		`[ \t]*(?:tail )?call void @llvm\.dbg\.).*\n?|(?:,\s*|[ \t]+)!(?:dbg|DIAssignID|heapallocsite) !\d+`)
	irDebugNode = regexp.MustCompile(`(?m)^(!\d+) = (?:distinct )?!DI`)
	irElement   = regexp.MustCompile(`, (!\d+)\b`)
	irList      = regexp.MustCompile(`(?m)^(![A-Za-z][\w.-]*) = !\{([!\d, ]*)\}[ \t]*$`)
	// irToken matches a name with its sigil, a string, a bracket, or the end of a line.
	irToken = regexp.MustCompile(`[@%$]"[^"]*"|[@%$!#][\w$.-]+|"[^"]*"|[(){}\[\]\n]`)
)

// plainIR returns IR without comments and debugging information, and with a line for each element of a named list.
func plainIR(text string) string {
	text = irPlaces.ReplaceAllString(irComment.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return ""
	}), "")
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
	x, start, depth, hasBody := new(part), 0, 0, false
	for _, at := range irToken.FindAllStringIndex(text, -1) {
		word, entity := text[at[0]:at[1]], strings.TrimLeft(text[start:at[0]], " \t\n")
		switch word[0] {
		case '(', '[', '{':
			depth, hasBody = depth+1, hasBody || depth == 0 && word == "{" && strings.Contains(entity, "@")
		case ')', ']', '}':
			depth--
		case '"':
		case '\n':
			if depth > 0 || entity == "" || strings.HasPrefix(entity, "define") && !hasBody {
				continue
			}
			p.add(x).spans = []span{{"", start, at[0]}}
			if x.nameIR(entity, entry); x.defines != nil && irList.MatchString(entity) {
				elements = append(elements, x)
			} else if x.defines != nil {
				nodes[x.defines[0]] = x
			}
			x, start, depth, hasBody = new(part), at[1], 0, false
		default:
			x.uses = append(x.uses, strings.ReplaceAll(word, `"`, ""))
		}
	}
	p.add(x).spans, x.always = []span{{"", start, len(text)}}, true
	// An element of a list, such as the mark of a kernel, stays with the function that it is about.
	for _, x := range elements {
		x.defines = nil
		if node := nodes[x.uses[len(x.uses)-1]]; node != nil {
			x.defines = slices.DeleteFunc(slices.Clone(node.uses), func(name string) bool { return name[0] != '@' })
		}
		x.always = len(x.defines) == 0
	}
}

// nameIR finds the name that an entity of a module defines, among those that it holds.
func (x *part) nameIR(entity, entry string) {
	isFunction := strings.HasPrefix(entity, "define") || strings.HasPrefix(entity, "declare")
	i := slices.IndexFunc(x.uses, func(name string) bool { return !isFunction || name[0] == '@' })
	if x.always = i < 0; x.always {
		return
	}
	x.defines, x.always = []string{x.uses[i]}, isFunction && isEntry(entry, x.uses[i][1:])
	if strings.Contains(entity, " comdat") { // which may have the same name without saying so
		x.uses = append(x.uses, "$"+x.uses[i][1:])
	}
}
