package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/run/session"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/target/targets"
	"github.com/bitexact/bitexact/internal/usertext"
)

func targetsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "targets",
		Short: "Show the targets on this machine, and how to get the others",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := cmd.OutOrStdout()
			for _, kind := range targets.Kinds() {
				fmt.Fprintf(out, "%s tests %s\n", kind.Name, kind.Tests)
				if kind.Custom {
					fmt.Fprintln(out, "  needs --source and --compiler")
					continue
				}
				specs, err := worker.Devices(cmd.Context(), kind.Name)
				if err != nil {
					fmt.Fprintf(out, "  not here: %s\n", usertext.Line(err.Error()))
				}
				for _, spec := range specs {
					describeTarget(cmd.Context(), out, spec)
				}
			}
			return cmd.Context().Err()
		},
	}
}

func describeTarget(ctx context.Context, out io.Writer, spec string) {
	w := worker.New(spec, targets.Options{}, session.Default().Timeout)
	defer w.Close()
	device, err := w.Device(ctx)
	if err != nil {
		fmt.Fprintf(out, "  unusable: %s\n", usertext.Line(err.Error()))
		return
	}
	present := map[bool][]string{}
	for _, e := range device.Extensions {
		present[e.Present] = append(present[e.Present], string(e.Name))
	}
	fmt.Fprintf(out, "  %s\n", usertext.Line(report.Describe(device)))
	for _, line := range [][2]string{{"compiler", device.Compiler}, {"has", strings.Join(present[true], " ")},
		{"lacks", strings.Join(present[false], " ")}} {
		if line[1] != "" {
			fmt.Fprintf(out, "    %s: %s\n", line[0], usertext.Line(line[1]))
		}
	}
}
