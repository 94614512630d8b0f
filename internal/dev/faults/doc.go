// Package faults holds the tests that plant wrong kernels for the built-in suites to find. They
// stand apart from the suites, since users run those folders and lack the runtimes that these need.
package faults
