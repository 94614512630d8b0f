package session

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// usesAdded reports whether a suite may name an op that this program has added, and that the command therefore lacks.
func usesAdded(s *suite.Suite) bool {
	names := func(text string) bool {
		return slices.ContainsFunc(catalog.Added(), func(row *op.Row) bool {
			return strings.Contains(strings.ToLower(text), row.Name)
		})
	}
	return s.Own() && slices.ContainsFunc(s.Tests, func(t manifest.Test) bool {
		return names(t.Op) || names(t.Where) || slices.ContainsFunc(t.Kernels, func(k manifest.Kernel) bool {
			return names(k.Expression)
		})
	})
}

// digestOf identifies a suite together with this program's references, so that results of other ones are neither
// resumed nor merged.
func digestOf(s *suite.Suite) string {
	if !usesAdded(s) {
		return s.Digest
	}
	ops, _ := worker.Fingerprints() // opening the target has shown any error
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, s.Digest, ops)))
}
