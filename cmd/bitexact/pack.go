package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/internal/usertext"
)

// storer writes a suite in another form, and returns the files that it wrote. It may tell the user more by note.
type storer func(s *suite.Suite, to string, note func(string)) (archives.Tree, error)

// storeCommand completes a command that checks a suite and stores it in another form.
func storeCommand(cmd *cobra.Command, suffix string, store storer) *cobra.Command {
	out := cmd.Flags().StringP("out", "o", "", "where to write, in place of the second argument")
	cmd.Args, cmd.ValidArgsFunction = cobra.RangeArgs(1, 2), completeSuites
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := suite.Load(args[0], nil)
		if err != nil {
			return err
		}
		note := func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), usertext.Line(text)) }
		for _, name := range s.UnusedManifests() {
			note(s.Origin + ": " + name + " is not used as its manifest")
		}
		to := cmp.Or(strings.Join(args[1:], ""), *out, s.Name+suffix)
		tree, err := store(s, to, note)
		if err != nil {
			return err
		}
		files := usertext.Plural(len(tree), "file")
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, %s\n", usertext.Line(to), files, tree.Digest())
		return err
	}
	return cmd
}

func packCommand() *cobra.Command {
	return storeCommand(&cobra.Command{
		Use:   "pack FOLDER [ZIP]",
		Short: "Check a suite and write the files that its tests use as a zip, by default <suite>.zip",
	}, ".zip", pack)
}

// namesShown bounds the files that pack lists as left out.
const namesShown = 20

func pack(s *suite.Suite, to string, note func(string)) (archives.Tree, error) {
	if !strings.EqualFold(filepath.Ext(to), ".zip") {
		return nil, fmt.Errorf("%s does not end in .zip", to)
	}
	tree, unused, err := s.Used()
	if err != nil {
		return nil, err
	}
	earlier, err := packedDigest(to)
	if err == nil {
		err = tree.WriteZip(to)
	}
	if err != nil {
		return nil, err
	}
	if unused != nil {
		note("left out what no test uses: " + result.Abridge(unused, namesShown))
	}
	if earlier != "" && earlier != tree.Digest() {
		note(fmt.Sprintf("replaced the %s that pack wrote before, which was %s", to, earlier))
	}
	return tree, nil
}

// packedDigest returns the digest of a zip that is just as pack wrote it, or nothing if there is no such file.
// Any other file is the user's own.
func packedDigest(name string) (string, error) {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if tree, err := archives.Read(name); err == nil {
		if archive, err := zip.OpenReader(name); err == nil {
			defer archive.Close()
			if archive.Comment == tree.Digest() && len(archive.File) == len(tree) {
				return archive.Comment, nil
			}
		}
	}
	return "", fmt.Errorf("%s is there already, and is not as pack wrote it; remove it, or name another zip", name)
}

func unpackCommand() *cobra.Command {
	return storeCommand(&cobra.Command{
		Use:   "unpack (SUITE | ZIP) [FOLDER]",
		Short: "Write a suite's files to a new folder, by default <suite>",
	}, "", unpack)
}

func unpack(s *suite.Suite, to string, _ func(string)) (archives.Tree, error) {
	tree, err := s.Tree()
	if err != nil {
		return nil, err
	}
	return tree, tree.WriteFolder(to)
}
