package usertext

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// variable is one that a command sets for the program that it starts.
type variable struct {
	name, value string
	// spelled is the whole assignment as it stands in a script, if it does.
	spelled string
}

// reference is what stands in place of a variable's value.
func reference(name string) string { return "${" + name + "}" }

// inScript is the assignment with which a script takes a variable's value from its environment.
func inScript(name string) string { return name + `="` + reference(name) + `"` }

var (
	assignment = regexp.MustCompile(`(?s)^(--(?:env|setenv|export)=(?:ALL,)?)?([A-Za-z_]\w*)=(.*)$`)
	// scriptWord matches a word of a shell's script with its quotes, or a character between commands.
	scriptWord = regexp.MustCompile(`(?s)(?:[^\s;&|()'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|[;&|()\n]`)
	// literal matches the parts of such a word in which a shell expands nothing.
	literal = regexp.MustCompile(`(?s)\\.|'[^']*'`)

	// setters are the programs among whose options assignments stand, and settingOptions those of other programs
	// that an assignment follows. After any other option, as in -D X=1 or -gencode arch=compute_90, it sets nothing.
	setters        = []string{"env", "export", "sudo"}
	settingOptions = []string{"-e", "--env", "--setenv", "--export", "--"}
)

// assigned calls each for the words that set a variable, but for those that pass on {in} or {out}.
func assigned(words []string, each func(i int, v variable)) {
	inSetter, previous := false, ""
	for i, word := range words {
		m := assignment.FindStringSubmatch(word)
		sets := m != nil && previous != "-S" &&
			(m[1] != "" || inSetter || !strings.HasPrefix(previous, "-") || slices.Contains(settingOptions, previous))
		if sets && m[3] != "" && !strings.Contains(word, "{in}") && !strings.Contains(word, "{out}") {
			each(i, variable{name: m[2], value: m[3]})
		}
		isOptionOrValue := strings.HasPrefix(word, "-") || slices.Contains([]string{"-u", "-C"}, previous)
		inSetter = slices.Contains(setters, path.Base(word)) || inSetter && (m != nil || isOptionOrValue)
		previous = word
	}
}

// variablesOf finds the variables that a command sets, in its own words and in a script such as that of sh -c.
func variablesOf(words []string) (all []variable) {
	scripts := slices.Clone(words)
	assigned(words, func(i int, v variable) { all, scripts[i] = append(all, v), "" })
	for _, script := range scripts {
		script = strings.TrimPrefix(strings.TrimPrefix(script, "--split-string="), "-S")
		if strings.ContainsAny(script, " \t\n;") && !strings.HasPrefix(script, "-") {
			all = append(all, variablesOfScript(script)...)
		}
	}
	return all
}

// variablesOfScript leaves out the values that the shell computes, which are no part of the command.
func variablesOfScript(script string) (all []variable) {
	spelled := scriptWord.FindAllString(script, -1)
	words := make([]string, len(spelled))
	for i, word := range spelled {
		if plain, _ := Split(word); len(plain) == 1 {
			words[i] = plain[0]
		}
	}
	assigned(words, func(i int, v variable) {
		computed := strings.ContainsAny(literal.ReplaceAllString(spelled[i], ""), "$`")
		v.spelled = spelled[i]
		if !strings.HasPrefix(v.spelled, v.name+"=") {
			v.spelled = ""
		}
		if !computed || v.spelled == inScript(v.name) {
			all = append(all, v)
		}
	})
	return all
}
