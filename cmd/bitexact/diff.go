package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
)

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List the regressions and fixes between two reports",
		Long: `List the regressions and fixes between two reports. The exit status is 1 if there is a
regression: a new failure or advisory, a worse one, a looser rule, or less checked.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			reports, err := loadReports(paths)
			if err != nil {
				return err
			}
			older, newer := reports[0].Report, reports[1].Report
			d := result.Compare(older, newer)
			switch _, err := fmt.Fprint(cmd.OutOrStdout(), report.Diff(d)); {
			case err != nil:
				return err
			case d.Regressed(), newer.Strict && len(d.Ignored) > 0:
				return errFailed
			case newer.Shards == nil && result.Count(newer.Results).Skipped() == len(newer.Results):
				return refuseUnfinished(cmd, reports[1:])
			case newer.StrictError() != nil && older.StrictError() == nil && older.Strict:
				return fail(cmd, newer.StrictError().Error())
			}
			return nil
		},
	}
}
