package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/report/view"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target/targets"
)

func completeSuites(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return archives.Names(), cobra.ShellCompDirectiveDefault
}

func completeOps(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	for _, row := range slices.Concat(catalog.All(), catalog.GroupOps()) {
		if len(args) == 0 {
			names = append(names, row.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeFlags offers the values of those flags that the command has.
func completeFlags(cmd *cobra.Command) {
	values := map[string][]string{
		"level": result.Strings(inputs.Levels), "without": result.Strings(ext.All), "format": view.Names(),
		"target": result.Map(targets.Kinds(), func(kind targets.Kind) string { return kind.Name }),
	}
	for flag, choices := range values {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	}
}
