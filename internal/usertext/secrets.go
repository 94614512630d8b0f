package usertext

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Secrets is what must not be written anywhere: the values of the variables that a compiler's command
// sets, and the path of the home folder. Each is written as ${NAME}, and taken from the environment again.
type Secrets struct {
	variables []variable
	// fromEnvironment lists the variables whose values the command itself gives as ${NAME}.
	fromEnvironment []string
	// secrets has the longest first. Those of the home folder are in home as well.
	secrets, home []secret
}

// secret is a text, and what is written in its place wherever it fits between its neighbours.
type secret struct {
	text, shown string
	fits        func(before, after string) bool
}

const homeVariable = "HOME"

// A value of distinctLength is hidden wherever it stands, and one of wordLength where it is a word. A shorter
// one, such as 1, is hidden only after its variable's name, since anywhere else it means something else.
const distinctLength, wordLength = 8, 4

// SecretsOf returns the secrets of a run with a compiler's command, which may be empty.
func SecretsOf(command string) Secrets {
	words, _ := Split(command) // no run has a command that cannot be read
	s := Secrets{variables: variablesOf(words)}
	for i := range s.variables {
		v := &s.variables[i]
		if v.value == reference(v.name) {
			v.value, s.fromEnvironment = os.Getenv(v.name), append(s.fromEnvironment, v.name)
		} else if v.spelled != "" {
			s.secrets = append(s.secrets, secret{v.spelled, inScript(v.name), isWord})
		}
		s.addValue(*v)
	}
	s.addHome()
	s.secrets = append(s.secrets, s.home...)
	slices.SortStableFunc(s.secrets, func(a, b secret) int { return cmp.Compare(len(b.text), len(a.text)) })
	return s
}

// addValue adds a value as it is, and as a shell's trace and a quoted string have it.
func (s *Secrets) addValue(v variable) {
	if v.value == "" {
		return
	}
	s.secrets = append(s.secrets, secret{v.name + "=" + v.value, v.name + "=" + reference(v.name), isWord})
	if len(v.value) < wordLength {
		return
	}
	fits := isWord
	if len(v.value) >= distinctLength {
		fits = anywhere
	}
	quoted := strconv.Quote(v.value)
	quoted = quoted[1 : len(quoted)-1]
	traced := strings.ReplaceAll(v.value, "'", `'\''`)
	for _, text := range slices.Compact([]string{v.value, traced, quoted, strings.ReplaceAll(quoted, "$", `\$`)}) {
		s.secrets = append(s.secrets, secret{text, reference(v.name), fits})
	}
}

// addHome adds the home folder, by its name and by the one that its links lead to.
func (s *Secrets) addHome() {
	home := filepath.Clean(os.Getenv(homeVariable))
	resolved, _ := filepath.EvalSymlinks(home)
	for _, name := range slices.Compact([]string{home, resolved}) {
		if !filepath.IsAbs(name) || name == "/" {
			continue
		}
		// A short name, such as /root, may well be the end of another path, or a part of an id.
		short := filepath.Dir(name) == "/"
		s.home = append(s.home, secret{name, reference(homeVariable), func(before, after string) bool {
			return !nameGoesOn.MatchString(after) && (!short || startsPath(before))
		}})
	}
}

// Names lists the variables.
func (s Secrets) Names() (names []string) {
	for _, v := range s.variables {
		names = append(names, v.name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Home returns the secrets without the variables.
func (s Secrets) Home() Secrets { return Secrets{secrets: s.home, home: s.home} }

var (
	nameGoesOn  = regexp.MustCompile(`^\.?[\w-]`)
	shortOption = regexp.MustCompile(`^-[A-Za-z]+$`)
	references  = regexp.MustCompile(`(?:\b\w+=")?\$\{(\w+)\}`)
)

// startsPath reports whether a path starts after a text: after no other name, or after an option such as -I.
func startsPath(before string) bool {
	name := before[len(strings.TrimRightFunc(before, func(r rune) bool { return inWord(r) || r == '-' })):]
	return name == "" || shortOption.MatchString(name)
}

func inWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}

func anywhere(_, _ string) bool { return true }

func isWord(before, after string) bool {
	isName := strings.HasSuffix(before, "${") && strings.HasPrefix(after, "}")
	return !isName && (before == "" || !inWord(rune(before[len(before)-1]))) && (after == "" || !inWord(rune(after[0])))
}

// Hide returns a text without the secrets.
func (s Secrets) Hide(text string) string {
	if !slices.ContainsFunc(s.secrets, func(x secret) bool { return strings.Contains(text, x.text) }) {
		return text
	}
	var b strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(s.secrets, func(x secret) bool {
			return strings.HasPrefix(text[at:], x.text) && x.fits(text[:at], text[at+len(x.text):])
		})
		if i < 0 {
			b.WriteByte(text[at])
			at++
		} else {
			b.WriteString(s.secrets[i].shown)
			at += len(s.secrets[i].text)
		}
	}
	return b.String()
}

// HideWords is Hide for words with a shell's quoting, such as the command itself.
func (s Secrets) HideWords(line string) string {
	hidden, err := mapWords(line, s.Hide)
	if err != nil {
		return s.Hide(line)
	}
	return hidden
}

// HideError is Hide for an error, which may be nil.
func (s Secrets) HideError(err error) error {
	if err == nil {
		return nil
	}
	return hiddenError{err, s.Hide(err.Error())}
}

type hiddenError struct {
	cause error
	text  string
}

func (e hiddenError) Error() string { return e.text }

func (e hiddenError) Unwrap() error { return e.cause }

// cut cuts a word into the plain texts and the names that stand between them. It leaves
// alone what a script's own shell expands, and any other variable than the secrets'.
func (s Secrets) cut(word string) (plain, names []string) {
	done := 0
	for _, at := range references.FindAllStringSubmatchIndex(word, -1) {
		name := word[at[2]:at[3]]
		known := name == homeVariable || slices.Contains(s.Names(), name)
		if known && !strings.HasPrefix(word[at[0]:], inScript(name)) {
			plain, names, done = append(plain, word[done:at[1]-len(reference(name))]), append(names, name), at[1]
		}
	}
	return append(plain, word[done:]), names
}

// Expand undoes HideWords, with the values that the environment has.
func (s Secrets) Expand(line string) (string, error) {
	needed := slices.Clone(s.fromEnvironment)
	line, err := mapWords(line, func(word string) string {
		plain, names := s.cut(word)
		word = plain[0]
		for i, name := range names {
			value := reference(name)
			if name == homeVariable || slices.Contains(s.fromEnvironment, name) {
				value, needed = os.Getenv(name), append(needed, name)
			}
			word += value + plain[i+1]
		}
		return word
	})
	for _, name := range needed {
		if _, set := os.LookupEnv(name); !set {
			return "", fmt.Errorf("${%s} is taken from the environment, which lacks it; export %[1]s", name)
		}
	}
	return line, err
}

// Command is the function Command, for a shell that takes the secrets from its environment, and stops
// if one is not there.
func (s Secrets) Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		plain, names := s.cut(s.Hide(word))
		for j, text := range plain {
			if text != "" || names == nil {
				quoted[i] += Command(text)
			}
			switch {
			case j == len(names):
			case names[j] == homeVariable:
				quoted[i] += `"` + reference(homeVariable) + `"`
			default:
				quoted[i] += `"${` + names[j] + `?}"`
			}
		}
	}
	return strings.Join(quoted, " ")
}

// Digest tells whether two commands give their variables the same values, or is empty if there are none. It is
// slow to compute, and too short to confirm a guess at any but the simplest value.
func (s Secrets) Digest() string {
	if len(s.variables) == 0 {
		return ""
	}
	home := s.Home() // the shards of a run may have different ones
	var values []string
	for _, v := range s.variables {
		values = append(values, v.name+"="+home.Hide(v.value))
	}
	const salt, rounds, size = "bitexact variables", 50_000, 4
	key, _ := pbkdf2.Key(sha256.New, strings.Join(values, "\x00"), []byte(salt), rounds, 16) // a valid length
	return hex.EncodeToString(key[:size])
}
