package result

// Version stands in every report. The command and the Ginkgo suites share it, so
// that either can resume or merge the other's runs.
const Version = "0.2.0"
