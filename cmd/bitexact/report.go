package main

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/internal/report/view"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/result/store"
	"github.com/bitexact/bitexact/internal/usertext"
)

// reportFlags are those of the command report.
type reportFlags struct {
	out, format, vendor, product, baseline string
	details                                bool
}

func reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report (DIR | FILE)...",
		Short: "Render reports, merging the shards of a run",
		Long: `Render the reports that 'run --out' wrote. Shards of one run are merged; other
reports are shown side by side.

--out writes every view: report.json, report.html, report.md, junit.xml, results.csv
and cts.json. --format prints one. The exit status is 1 if a report lacks a shard or
a result, or checked nothing, or if the parts of a run do not merge.`,
		Example: "  bitexact report out --out site\n  bitexact report shard-* --out merged\n" +
			"  bitexact report out --format markdown\n  bitexact report out --write-baseline known.csv",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error { return f.run(cmd, paths) },
	}
	cmd.Flags().StringVar(&f.out, "out", "", "write every view to this `folder`")
	cmd.Flags().StringVar(&f.format, "format", "text", fmt.Sprint("the view to print: one of ", view.Names()))
	cmd.Flags().BoolVar(&f.details, "details", false, "print every finding in full, as --format details does")
	cmd.MarkFlagsMutuallyExclusive("format", "details")
	cmd.Flags().StringVar(&f.baseline, "write-baseline", "", "bring this baseline `file` up to date with the report")
	cmd.Flags().StringVar(&f.vendor, "vendor", "", "the vendor's `name`, in place of the report's")
	cmd.Flags().StringVar(&f.product, "product", "", "the product's `name`, in place of the report's")
	completeFlags(cmd)
	return cmd
}

func (f reportFlags) run(cmd *cobra.Command, paths []string) error {
	isInput := slices.ContainsFunc(paths, func(path string) bool { return store.Holds(f.out, path) })
	reports, text, err := f.render(paths)
	if err == nil && f.out != "" {
		err = writeViews(cmd, f.out, reports, isInput)
	}
	if err != nil && f.out != "" && !isInput {
		return store.Withdraw(f.out, err)
	}
	if err == nil && f.baseline != "" {
		err = writeBaseline(cmd, f.baseline, reports[0].Report)
	}
	if err == nil {
		_, err = cmd.OutOrStdout().Write(text)
	}
	if err != nil {
		return err
	}
	if err = refuseUnfinished(cmd, reports); f.out != "" {
		for _, why := range result.Unmerged(reports) {
			err = fail(cmd, why)
		}
	}
	return err
}

// render reads the reports, and returns them with the view that is to be printed. It writes nothing.
func (f reportFlags) render(paths []string) (reports []result.Source, _ []byte, err error) {
	if f.details {
		f.format = "details"
	}
	chosen, err := view.Lookup(f.format)
	if err == nil {
		reports, err = loadReports(paths)
	}
	if err == nil {
		reports, err = result.Combine(reports)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case len(reports) > 1 && f.vendor+f.product != "":
		return nil, nil, errors.New("--vendor and --product name one report, and these are several")
	case len(reports) > 1 && f.baseline != "":
		return nil, nil, errors.New("--write-baseline takes one report, and these are not parts of one run")
	case f.baseline != "":
		if err := baseline.CheckWritable(f.baseline); err != nil {
			return nil, nil, fmt.Errorf("--write-baseline: %w", err)
		}
	}
	first := reports[0]
	first.Vendor, first.Product = cmp.Or(f.vendor, first.Vendor), cmp.Or(f.product, first.Product)
	text, err := chosen.Render(reports)
	return reports, text, err
}

func writeBaseline(cmd *cobra.Command, path string, r *result.Report) error {
	if err := baseline.Write(path, r); err != nil {
		return fmt.Errorf("--write-baseline: %w", err)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "wrote", usertext.Line(path))
	return nil
}

// fail says why a command that has done its work ends with status 1.
func fail(cmd *cobra.Command, why string) error {
	fmt.Fprintln(cmd.ErrOrStderr(), "bitexact:", usertext.Line(why))
	return errFailed
}

// refuseUnfinished fails the command if a report is not that of a whole run.
func refuseUnfinished(cmd *cobra.Command, reports []result.Source) (err error) {
	for _, r := range reports {
		for _, gap := range r.Unfinished() {
			if len(reports) > 1 {
				gap = r.Path + ": " + gap
			}
			err = fail(cmd, gap)
		}
	}
	return err
}

// writeViews holds the folder, so that it cannot replace the report of a run that is under way. It leaves
// no view of another report there. isInput means that the folder's own report is among those to be shown.
func writeViews(cmd *cobra.Command, dir string, reports []result.Source, isInput bool) (err error) {
	folder, err := store.Open(dir, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	for _, format := range view.Files(reports) {
		if err := folder.CheckView(format.File); err != nil {
			return err
		}
	}
	switch earlier := folder.Earlier(); {
	case len(reports) > 1 && isInput:
		err = folder.RemoveViews()
	case len(reports) > 1:
		err = folder.SetAside()
	case earlier == nil || !reflect.DeepEqual(earlier.Results, reports[0].Results):
		err = folder.KeepEarlier()
	}
	if err != nil {
		return err
	}
	written, err := view.WriteAll(dir, reports)
	for _, path := range written {
		fmt.Fprintln(cmd.ErrOrStderr(), "wrote", usertext.Line(path))
	}
	return err
}

func loadReports(paths []string) ([]result.Source, error) {
	var sources []result.Source
	for _, path := range paths {
		r, err := store.Load(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, result.Source{Path: usertext.SecretsOf("").Hide(path), Report: r})
	}
	return sources, nil
}
