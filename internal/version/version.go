// Package version names this release.
package version

// Version stands in every report. The command and the Ginkgo suites share it, so
// that either can resume or merge the other's runs.
const Version = "0.1.0"
