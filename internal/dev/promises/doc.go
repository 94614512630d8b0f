// Package promises holds the tests that keep the docs true, and each release's promises.
//
// # The project's shape
//
// Imports run one way, docs/architecture.md names what there is, and the command compiles for macOS.
//
// # Releases
//
// A release's commands, flags, op names and ids still work, and the files that it wrote still open. testdata has a
// folder for each release, written by that release's own code. Add to these fixtures, and never change one.
//
// apidiff compares the exported Go API with the last release's, which is in testdata/api. After a release, run
//
//	go test ./internal/dev/promises -run GoAPI -write-api /path/to/its/checkout
//
// # Examples
//
// A worked example in the docs is a console block under a comment that names its folder and the runtimes that it needs:
//
//	<!-- run in examples/bisect with pocl -->
//
// Its commands run in one shell, in a copy of that folder. The lines under each must be
// among those that it prints, in that order, and ... stands for anything. A command
// that shows nothing must succeed, unless the next one is `echo $?`.
package promises
