package view

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/usertext"
)

// writeCSV writes deqp-runner's results.csv, which has no headings and no quoting.
func writeCSV(w io.Writer, r *result.Report) error {
	b := bufio.NewWriter(w)
	for _, res := range r.Results {
		fmt.Fprintf(b, "%s,%s,%s\n", baseline.Name(res.ID), baseline.StatusOf(res), seconds(max(res.Seconds, 0)))
	}
	return b.Flush()
}

// writeCTS writes the results file of OpenCL-CTS, which knows three statuses. Its
// readers look up golden results by cmd and args, so args holds only the level and
// the flags that change what passes.
func writeCTS(w io.Writer, r *result.Report) error {
	file := struct {
		Cmd     string                      `json:"cmd"`
		Args    string                      `json:"args"`
		Results map[result.ID]result.Status `json:"results"`
	}{
		"bitexact", usertext.Command(append([]string{"--level", string(r.Level)}, r.Flags()...)...),
		map[result.ID]result.Status{},
	}
	for _, res := range r.Results {
		file.Results[res.ID] = res.Status
		if !res.Status.OK() {
			file.Results[res.ID] = result.Fail
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	return encoder.Encode(file)
}

func seconds(s float64) string { return fmt.Sprintf("%.6f", s) }
