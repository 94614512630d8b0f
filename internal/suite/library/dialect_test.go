package library

import "testing"

func TestADialectWithoutAReaderIsListedAsUnchecked(t *testing.T) {
	if got := summary(read("toy", "uint clz_uint(uint a) {}")); got != "| k" {
		t.Errorf("got %s", got)
	}
}
