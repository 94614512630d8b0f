package promises

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func readFromRoot(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(root + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheArchitectureNamesEveryPackageAndNoOther(t *testing.T) {
	page, packages := readFromRoot(t, "docs/architecture.md"), list(t)
	for name := range packages {
		if !strings.HasPrefix(name, "suites/") && !strings.Contains(page, "`"+name+"`") {
			t.Errorf("%s is not named", name)
		}
	}
	for _, match := range regexp.MustCompile("`(internal/[a-z/]+)`").FindAllStringSubmatch(page, -1) {
		if _, ok := packages[match[1]]; !ok {
			t.Errorf("there is no %s", match[1])
		}
	}
}

func TestEveryPackageWithLogicHasTests(t *testing.T) {
	for name := range list(t) {
		tests, _ := filepath.Glob(root + name + "/*_test.go")
		// These only register the suites, write their zips, or serve other packages' tests.
		if len(tests) == 0 &&
			!regexp.MustCompile(`^internal/(gen/(all|zips)|dev/(testenv|gputest))$`).MatchString(name) {
			t.Errorf("%s has no tests", name)
		}
	}
}

func TestTheWalkThroughIsTrue(t *testing.T) {
	_, section, _ := strings.Cut(readFromRoot(t, "docs/architecture.md"), "## Adding an op")
	section, _, _ = strings.Cut(section, "\n## ")
	quotes := regexp.MustCompile("(?s)from `([^`]+)`[^`]*```go\n(.*?)```").FindAllStringSubmatch(section, -1)
	for _, quote := range quotes {
		if !strings.Contains(readFromRoot(t, quote[1]), quote[2]) {
			t.Errorf("%s no longer has:\n%s", quote[1], quote[2])
		}
	}
	commands := regexp.MustCompile("\\$ bitexact (.*)\n((?:[^$`].*\n)*)").FindAllStringSubmatch(section, -1)
	for _, command := range commands {
		if out, err := exec.Command(binary(t), strings.Fields(command[1])...).Output(); err != nil ||
			string(out) != command[2] {
			t.Errorf("bitexact %s prints:\n%s%v", command[1], out, err)
		}
	}
	if len(quotes) != 2 || len(commands) != 2 {
		t.Errorf("found %d quotes and %d commands", len(quotes), len(commands))
	}
	sources, _ := filepath.Glob(root + "intrinsics/*.go")
	var code string
	for _, name := range sources {
		code += readFromRoot(t, strings.TrimPrefix(name, root))
	}
	for _, name := range regexp.MustCompile("`([a-z]+(?:[A-Z]\\w+|ted))[`(]").FindAllStringSubmatch(section, -1) {
		if !regexp.MustCompile(`\nfunc (\(.*?\) )?` + name[1] + `\(`).MatchString(code) {
			t.Errorf("intrinsics has no function %s", name[1])
		}
	}
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(root + "docs/*.md")
	for _, page := range append(pages, root+"README.md") {
		page = strings.TrimPrefix(page, root)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).
			FindAllStringSubmatch(readFromRoot(t, page), -1) {
			to := page
			if link[1] != "" {
				to = filepath.Join(filepath.Dir(page), link[1])
			}
			headings := strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", "+", "", ":", "", ".", "").
				Replace(strings.ToLower(readFromRoot(t, to)))
			if link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", page, to, link[2])
			}
		}
	}
}
