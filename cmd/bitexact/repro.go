package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/report/repro"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/session"
	"github.com/bitexact/bitexact/internal/usertext"
)

func reproCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repro ID [PATH] --out DIR",
		Short: "Write a kernel and a host program that show a failure without bitexact",
		Long: `Run one kernel, then write it to a new folder with a host program in C that makes the
same launch. Give the target, level and seed of the run that failed. PATH is
where the suite is, if it is your own.`,
		Example: "  bitexact repro integer/mad_sat_int/scalar --target opencl --out bug\n  cd bug && make && ./repro",
		Args:    cobra.RangeArgs(1, 2),
	}
	c := session.Default()
	c.TargetFlag(cmd.Flags())
	c.InputFlags(cmd.Flags())
	dir := cmd.Flags().String("out", "", "the `folder` to write, which must be new or empty")
	_ = cmd.MarkFlagRequired("out")
	cmd.PreRun = func(_ *cobra.Command, args []string) { c.Filter = "^" + regexp.QuoteMeta(args[0]) + "$" }
	return withSession(cmd, &c, func(cmd *cobra.Command, s *session.Session, args []string) error {
		id := result.ID(args[0])
		if err := s.Add(cmd.Context(), cmp.Or(strings.Join(args[1:], ""), id.Suite())); err != nil {
			if len(args) == 1 && !slices.Contains(archives.Names(), id.Suite()) {
				err = fmt.Errorf("%w For a suite of your own, give its path after the id", err)
			}
			return err
		}
		ran, err := s.RunWhole(cmd.Context(), func(result.Result) {})
		if err != nil {
			return err
		}
		r, p := ran.Results[0], s.Plans[0]
		k := p.Tests[0].Kernels[0]
		order, err := s.Engine().Order(p, k, r.Alone == result.Pass)
		if err != nil {
			return err
		}
		ranAs := repro.Case{Entry: order.Entry, Branch: order.Branch, Stated: k.Shape.Case, Result: r, Device: s.Device, Options: s.Engine().Options}
		if order.Unit != nil {
			ranAs.Source = order.Unit.Source
		}
		if k.Row != nil {
			ranAs.Shape = k.Shape.Shape(k.Row)
		}
		files, err := ranAs.Files()
		if err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		if err := files.WriteFolder(*dir); err != nil {
			return err
		}
		outcome := report.Failure(r)
		if r.Status == result.Pass && r.Advisories != nil {
			outcome = usertext.Line(fmt.Sprintf("%s passes on %s, so the program checks its advisory: %s", id, s.Target, r.Advisories[0].Text))
		} else if r.Status == result.Pass {
			outcome = usertext.Line(fmt.Sprintf("%s passes on %s, so the program checks its first results.", id, s.Target))
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n\nTo run it: %s && make && ./repro\n", outcome, usertext.Line(usertext.Command("cd", *dir)))
		return err
	})
}
