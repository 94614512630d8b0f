// Package released holds the tests that keep each release's promises: its exported Go API
// still compiles, its commands, flags, op names and ids still work, and the files that it
// wrote still open. testdata has a folder for each release, written by that release's
// own binary. Add to these fixtures, and never change one.
package released
