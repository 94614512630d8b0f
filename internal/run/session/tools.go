package session

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// digestTools identifies the build of the compiler and the driver, which a version number does not.
// It depends on what the files hold and not on where they are, so that one build is the same on every node.
func (s *Session) digestTools(ctx context.Context) string {
	t := tools{files: map[string]bool{}}
	for _, path := range s.worker.Libraries() {
		t.addLibrary(path)
	}
	for _, path := range s.Device.Files {
		t.addFolder(path)
		t.addFile(path, 0)
	}
	words, _ := usertext.Split(s.Compiler + " " + s.BuildOptions) // Check has read them
	t.addNamed(words, ".", 0)
	for _, path := range linkedLibraries(ctx, t.programs, words) {
		t.addLibrary(path)
	}
	return t.digest()
}

// tools gathers the files of a compiler and a driver.
type tools struct {
	files    map[string]bool
	programs []string
}

var (
	// everywhere matches the C library, which differs between nodes and is no part of a compiler,
	// and the kernels of our own that a driver has compiled to libraries.
	everywhere = regexp.MustCompile(`^(ld[-.]|lib(c|dl|pthread|resolv|rt)[-.]|bitexact_)`)
	// code matches a file that a command reads. Any other that it names, such as a log, may change with every build.
	code = regexp.MustCompile(`\.(a|bc|cfg|cl|cuh|dylib|h|hpp|inc|jar|js|ll|pl|py|rb|rsp|rtl|sh|so|spv)$|\.so\.\d`)
	// separators split a word that is a script, or an option with its value.
	separators   = regexp.MustCompile("[\\s;|&<>()\"'`=,:@]+")
	comment      = regexp.MustCompile(`(?m)^\s*#[^!\n].*`)
	folderOption = regexp.MustCompile(`^-(I|L|isystem)`)
)

// scriptDepth is how many scripts may stand between a command and its compiler, and scriptSize how long each may be.
const scriptDepth, scriptSize = 3, 1 << 20

// addLibrary adds a shared library, and the built-in functions that a driver keeps beside it or under share/.
func (t *tools) addLibrary(path string) {
	dir, name := filepath.Split(path)
	if everywhere.MatchString(name) || !t.addFile(path, 0) {
		return
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "lib"), ".")
	for _, folder := range []string{".", "../share/" + name, "../../share/" + name} {
		for _, file := range filesIn(filepath.Join(dir, folder)) {
			if suffix := filepath.Ext(file); suffix == ".bc" || suffix == ".rtl" {
				t.addFile(file, 0)
			}
		}
	}
}

func filesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // most are only guesses
	return result.Map(entries, func(entry os.DirEntry) string { return filepath.Join(dir, entry.Name()) })
}

// addFolder adds the headers and libraries at the top of a folder.
func (t *tools) addFolder(dir string) {
	for _, path := range filesIn(dir) {
		if code.MatchString(path) {
			t.addFile(path, scriptDepth)
		}
	}
}

// addNamed adds the programs and the code that are named in the words of a command, or of a script in a folder.
func (t *tools) addNamed(words []string, dir string, depth int) {
	names := slices.Concat(separators.Split(strings.Join(words, " "), -1), words)
	for i, name := range names {
		if option := folderOption.FindString(name); option == name && i+1 < len(names) && name != "" {
			t.addFolder(names[i+1])
		} else if option != "" {
			t.addFolder(name[len(option):])
		}
		for _, path := range []string{name, filepath.Join(dir, name)} {
			if program, err := exec.LookPath(path); err == nil {
				t.addFile(program, depth)
			} else if code.MatchString(path) {
				t.addFile(path, depth)
			}
		}
	}
}

// addFile adds a plain file, and what it names if it is a script. It reports whether the file is new.
func (t *tools) addFile(path string, depth int) bool {
	path, _ = filepath.EvalSymlinks(path)
	path, _ = filepath.Abs(path)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || t.files[path] {
		return false
	}
	t.files[path] = true
	executable := info.Mode()&0o111 != 0
	if depth < scriptDepth && (executable || slices.Contains([]string{".sh", ".py", ".rsp"}, filepath.Ext(path))) {
		if text, err := usertext.ReadFile(path, scriptSize); err == nil && !slices.Contains(text, 0) {
			t.addNamed([]string{os.ExpandEnv(comment.ReplaceAllString(string(text), ""))}, filepath.Dir(path), depth+1)
			return true
		}
	}
	if executable && !code.MatchString(path) {
		t.programs = append(t.programs, path)
	}
	return true
}

var linked = regexp.MustCompile(`(?m)=> (.*) \(0x[0-9a-f]+\)$`)

// linkedLibraries asks the loader what some programs load, with the search path that a command's words set.
func linkedLibraries(ctx context.Context, programs, words []string) []string {
	if len(programs) == 0 {
		return nil
	}
	ldd := exec.CommandContext(ctx, "ldd", programs...)
	ldd.Env = append(os.Environ(), slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return !strings.HasPrefix(word, "LD_LIBRARY_PATH=")
	})...)
	list, _ := ldd.Output() // it fails for a static program, and still lists the others
	return result.Map(linked.FindAllSubmatch(list, -1), func(line [][]byte) string { return string(line[1]) })
}

func (t *tools) digest() string {
	if len(t.files) == 0 {
		return ""
	}
	sums := result.Map(slices.Collect(maps.Keys(t.files)), checksum)
	slices.Sort(sums)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(slices.Compact(sums), " "))))
}

// checksum is a CRC, which takes a compiler's hundreds of megabytes as fast as they are read.
// A program that may be run but not read has only its size.
func checksum(path string) string {
	sum, size := crc32.New(crc32.MakeTable(crc32.Castagnoli)), int64(0)
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		_, _ = io.Copy(sum, file)
	}
	return fmt.Sprint(size, ":", sum.Sum32())
}
