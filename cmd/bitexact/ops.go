package main

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/usertext"
)

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval OP ARG... | eval -",
		Short: "Print the reference's answer",
		Long: `Print the reference's answer: its bits in hex and its value, or "unspecified".
An op with several results gets them on one line, the return value first.

An argument that starts with 0x is a bit pattern. Decimals, nan and inf are values.
A geometric or warp function takes a list for each operand, with commas between the lanes, and gives each lane's result.
An atomic function takes the cell's value first, and gives what it returns and then what it leaves there.
With -, each line of the standard input is a call; blank lines and # comments are passed over.`,
		Example: `  bitexact eval convert_int_sat_rte_float 2.5
  bitexact eval __byte_perm 0x33221180 0x77665544 0x3218
  bitexact eval length_float 3,4
  bitexact eval __shfl_xor_sync 10,11,12,13 1`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeOps,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && args[0] == "-" {
				return evalLines(cmd.OutOrStdout(), cmd.InOrStdin())
			}
			return printAnswer(cmd.OutOrStdout(), args)
		},
	}
	cmd.Flags().SetInterspersed(false) // -1 is an argument
	return cmd
}

func printAnswer(out io.Writer, call []string) error {
	answer, err := report.Eval(call)
	if err == nil {
		_, err = fmt.Fprintln(out, answer)
	}
	return err
}

// evalLines answers each line as it comes, so that another program can converse with it.
func evalLines(out io.Writer, in io.Reader) error {
	lines, n := bufio.NewScanner(usertext.NewReader(in)), 1
	lines.Split(usertext.ScanLines())
	for ; lines.Scan(); n++ {
		text, _, _ := strings.Cut(lines.Text(), "#")
		call := strings.Fields(text)
		if len(call) == 0 {
			continue
		}
		if err := printAnswer(out, call); err != nil {
			return fmt.Errorf("line %d: %w", n, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d (of at most 64 KiB): %w", n, err)
	}
	return nil
}

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show OP",
		Short:             "Print an op's definition, and its lowering in each dialect",
		Example:           "  bitexact show mad_sat_int\n  bitexact show __funnelshift_lc",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeOps,
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := report.Show(args[0])
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
}

func opsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "ops [REGEXP]",
		Short: "List the ops, with their spellings in each dialect",
		Long: "List an op, a dialect and a spelling on each line, with tabs between them.\n" +
			"REGEXP keeps the lines whose op or spelling it matches.",
		Example: "  bitexact ops '^frexp'\n  bitexact ops __hadd",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			pattern, err := regexp.Compile(strings.Join(args, ""))
			if err != nil {
				return err
			}
			var text strings.Builder
			for _, line := range report.Spellings() {
				if pattern.MatchString(line[0]) || pattern.MatchString(line[2]) {
					text.WriteString(strings.Join(line[:], "\t") + "\n")
				}
			}
			if text.Len() == 0 {
				return fmt.Errorf("no op or spelling matches %s", pattern)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text.String())
			return err
		},
	}
}
