// Package layers holds the tests of the project's shape: imports run one way, and
// docs/architecture.md is true.
package layers
