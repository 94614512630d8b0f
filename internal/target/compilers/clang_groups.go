package compilers

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/entry"
)

// RequiredGroups returns, by symbol, the reqd_work_group_size of a source's kernels, which LLVM leaves out of PTX.
// Its arguments may be any constant expressions, so Clang reads those in OpenCL C.
func RequiredGroups(ctx context.Context, src target.Source) (map[string]target.Group, error) {
	mentions := func(text []byte) bool { return bytes.Contains(text, []byte("reqd_work_group_size")) }
	if src.Dialect == dialect.LLVM && mentions(src.Text) {
		return entry.GroupsOfIR(string(src.Text)), nil
	}
	texts := append(slices.Collect(maps.Values(src.Headers)), src.Text, []byte(strings.Join(src.Options, " ")))
	if src.Dialect != dialect.OpenCL || !slices.ContainsFunc(texts, mentions) {
		return nil, nil
	}
	var text []byte
	c, err := FindClang()
	if err == nil {
		args := []string{"--target=nvptx64-nvidia-nvcl", "-cl-std=CL1.2", "-nostdlibinc", "--cuda-path=/dev/null"}
		args = slices.Concat(args, languageOptions(src.Options), []string{"-x", "cl", "-S", "-emit-llvm"})
		text, err = c.compile(ctx, src, args)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		err = &target.Unimplemented{Reason: "it takes Clang to read its reqd_work_group_size: " + err.Error()}
	}
	return entry.GroupsOfIR(string(text)), err
}

// languageOptions picks, from the options of any compiler, those that settle what a source's text means.
func languageOptions(options []string) (picked []string) {
	for i, option := range options {
		isOperand := i > 0 && (options[i-1] == "-D" || options[i-1] == "-U")
		name, _, _ := strings.Cut(option, "=")
		if isOperand || name == "-cl-std" || strings.HasPrefix(name, "-D") || strings.HasPrefix(name, "-U") {
			picked = append(picked, option)
		}
	}
	return picked
}
