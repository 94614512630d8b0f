package compilers

import (
	"strings"
	"testing"
)

func TestALogThatIsTooLongLosesWholeLines(t *testing.T) {
	var printed head
	first := strings.Repeat("x", maxLog-len("\nKEY is zq"))
	_, _ = printed.Write([]byte(first + "\nKEY is zq7w-zq7w\n"))
	if got := printed.String(); got != first {
		t.Errorf("it ends with %q", got[len(got)-20:])
	}
}
