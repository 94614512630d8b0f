// Package repro turns one kernel's launch into a program that a vendor can build without bitexact.
package repro

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"text/template"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/judge/sweep"

	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/include"
	"github.com/bitexact/bitexact/internal/target/rtc"
)

// Case is a kernel that has been run.
type Case struct {
	// Source is what was built, and Entry and Branch are as in sweep.Kernel.
	Source target.Source
	Entry  string
	Branch int
	// Shape is set for an op kernel, and Stated for a stated case.
	Shape  op.Shape
	Stated *stated.Case
	Result result.Result
	Device target.Device
	sweep.Options
}

//go:embed templates
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"string": cString}).ParseFS(files, "templates/*"))

// cString writes text as a C literal, in which nothing but plain characters stands as itself.
func cString(text any) string {
	var b strings.Builder
	for _, c := range fmt.Appendf(nil, "%s", text) {
		if c < ' ' || c > '~' || strings.ContainsRune(`"\?`, rune(c)) {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}

// program is what the templates are filled from.
type program struct {
	Case
	launch
	// API is opencl, cuda or hip. File is the kernel's file, and Loaded the one that the program reads.
	API, File, Loaded string
	Flags             []string
	Summary           string
	// Headers means that the kernel includes files of its suite.
	Headers bool
}

var clangArch = regexp.MustCompile(`-march=\w+`)

// options lists what the compiler was given.
func (c Case) options() []string {
	if strings.HasPrefix(c.Device.Target, "opencl") {
		return strings.Fields(c.Device.StandardOption(c.Source.OpenCLC))
	}
	if c.Source.Dialect == dialect.LLVM {
		return []string{"--target=nvptx64-nvidia-cuda", clangArch.FindString(c.Device.Options), "-O2", "-Xclang", "-disable-llvm-passes"}
	}
	if c.Source.Dialect == dialect.HIP {
		return append(rtc.HIPOptions(c.Source), strings.Fields(c.Device.Options)...)
	}
	return strings.Fields(c.Device.Options)
}

var blankLines = regexp.MustCompile(`\n\s*\n`)

// Files returns the reproducer's files.
func (c Case) Files() (_ archives.Tree, err error) {
	p := program{Case: c, API: "cuda", File: "kernel" + c.Source.Dialect.Suffix(), Summary: "It passed when this was written."}
	switch {
	case c.Shape.Row != nil:
		p.launch = c.opLaunch()
	case c.Stated == nil:
		return nil, errors.New("it compares a source with its binary, and those two files are its reproducer")
	default:
		if p.launch, err = c.statedLaunch(); err != nil {
			return nil, err
		}
	}
	if !c.Result.Status.OK() {
		p.Summary = report.Failure(c.Result)
	}
	switch p.Loaded, p.Flags = p.File, c.options(); {
	case strings.HasPrefix(c.Device.Target, "opencl"):
		p.API = "opencl"
	case c.Source.Dialect == dialect.HIP:
		p.API = "hip"
	case c.Source.Dialect != dialect.CUDA: // make compiles it, unless it is PTX already
		p.Loaded = "kernel.ptx"
	}
	c.Source.Text = blankLines.ReplaceAll(c.Source.Text, []byte("\n\n"))
	text, headers := include.Export(c.Source, "include")
	tree := archives.Tree{p.File: text}
	if maps.Copy(tree, headers); headers != nil {
		p.Headers, p.Flags = true, append(p.Flags, "-I.")
	}
	for _, a := range p.Args {
		if a.Kind == "BUFFER" {
			tree[a.Name+".bin"] = a.Bytes
		}
	}
	for _, name := range []string{"main.c", "Makefile", "README.txt"} {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, name+".tmpl", p); err != nil {
			return nil, err
		}
		tree[name] = text.Bytes()
	}
	return tree, nil
}
