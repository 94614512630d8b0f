package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/internal/usertext"
)

// storeCommand completes a command that checks a suite and stores it in another form.
func storeCommand(cmd *cobra.Command, suffix string, store func(*suite.Suite, string) error) *cobra.Command {
	out := cmd.Flags().StringP("out", "o", "", "where to write, in place of the second argument")
	cmd.Args, cmd.ValidArgsFunction = cobra.RangeArgs(1, 2), completeSuites
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := suite.Load(args[0], nil)
		if err != nil {
			return err
		}
		to := cmp.Or(strings.Join(args[1:], ""), *out, s.Name+suffix)
		if err := store(s, to); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, %s\n", usertext.Line(to), usertext.Plural(len(s.Tree), "file"), s.Tree.Digest())
		return err
	}
	return cmd
}

func packCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pack FOLDER [ZIP]", Short: "Check a suite and write it as a zip, by default <suite>.zip"}
	return storeCommand(cmd, ".zip", func(s *suite.Suite, zip string) error {
		if !strings.EqualFold(filepath.Ext(zip), ".zip") {
			return fmt.Errorf("%s does not end in .zip", zip)
		}
		return s.Tree.WriteZip(zip)
	})
}

func unpackCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unpack (SUITE | ZIP) [FOLDER]", Short: "Write a suite's files to a new folder, by default <suite>"}
	return storeCommand(cmd, "", func(s *suite.Suite, folder string) error { return s.Tree.WriteFolder(folder) })
}
