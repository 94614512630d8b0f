package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/internal/usertext"
)

// storeCommand completes a command that checks a suite and stores it in another form.
func storeCommand(cmd *cobra.Command, suffix string, store func(archives.Tree, string) error) *cobra.Command {
	out := cmd.Flags().StringP("out", "o", "", "where to write, in place of the second argument")
	cmd.Args, cmd.ValidArgsFunction = cobra.RangeArgs(1, 2), completeSuites
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := suite.Load(args[0], nil)
		if err != nil {
			return err
		}
		for _, name := range s.UnusedManifests() {
			fmt.Fprintln(cmd.ErrOrStderr(), usertext.Line(s.Origin+": "+name+" is not used as its manifest"))
		}
		tree, err := s.Tree()
		if err != nil {
			return err
		}
		to := cmp.Or(strings.Join(args[1:], ""), *out, s.Name+suffix)
		if err := store(tree, to); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, %s\n", usertext.Line(to), usertext.Plural(len(tree), "file"), s.Digest)
		return err
	}
	return cmd
}

func packCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pack FOLDER [ZIP]", Short: "Check a suite and write it as a zip, by default <suite>.zip"}
	return storeCommand(cmd, ".zip", func(tree archives.Tree, zip string) error {
		if !strings.EqualFold(filepath.Ext(zip), ".zip") {
			return fmt.Errorf("%s does not end in .zip", zip)
		}
		return tree.WriteZip(zip)
	})
}

func unpackCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unpack (SUITE | ZIP) [FOLDER]", Short: "Write a suite's files to a new folder, by default <suite>"}
	return storeCommand(cmd, "", archives.Tree.WriteFolder)
}
