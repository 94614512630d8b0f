package testenv

import (
	"syscall"
	"testing"
	"time"
)

// CPUTime returns what this process has used so far. Unlike the clock's time, it does not grow on a busy machine.
func CPUTime(t testing.TB) time.Duration {
	t.Helper()
	var usage syscall.Rusage
	Must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
