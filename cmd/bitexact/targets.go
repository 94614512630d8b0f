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
			// Each waits mostly for its vendor's libraries to load, so all are asked at once.
			var answers []chan string
			for _, kind := range targets.Kinds() {
				answer := make(chan string, 1)
				go func() { answer <- describeKind(cmd.Context(), kind) }()
				answers = append(answers, answer)
			}
			for _, answer := range answers {
				fmt.Fprint(cmd.OutOrStdout(), <-answer)
			}
			return cmd.Context().Err()
		},
	}
}

func describeKind(ctx context.Context, kind targets.Kind) string {
	out := new(strings.Builder)
	fmt.Fprintf(out, "%s tests %s\n", kind.Name, kind.Tests)
	if kind.Custom {
		return out.String() + "  needs --source and --compiler\n"
	}
	timeout := session.Default().Timeout
	if !kind.HasDevices() { // only opening it tells whether it is here
		if err := describeTarget(ctx, out, worker.New(kind.Name, targets.Options{}, timeout)); err != nil {
			why := strings.TrimPrefix(err.Error(), "target "+kind.Name+": ")
			fmt.Fprintf(out, "  not here: %s\n", usertext.Line(why))
		}
		return out.String()
	}
	workers, err := worker.OfKind(ctx, kind.Name, timeout)
	if err != nil {
		fmt.Fprintf(out, "  not here: %s\n", usertext.Line(err.Error()))
	}
	for _, w := range workers {
		if err := describeTarget(ctx, out, w); err != nil {
			fmt.Fprintf(out, "  unusable: %s\n", usertext.Line(err.Error()))
		}
	}
	return out.String()
}

func describeTarget(ctx context.Context, out io.Writer, w *worker.Worker) error {
	defer w.Close()
	device, err := w.Device(ctx)
	if err != nil {
		return err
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
	return nil
}
