package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sampleIR = `target triple = "nvptx64" ; define void @commented() {
%pair = type { i32, target("a.b") }
@text = constant [9 x i8] c"; @quoted"
@other =
  alias i32 (i32), ptr @"f g"
define internal <2 x i32>
@"f g"({ i32, i8 } %a, ; the first
       ptr byval(%pair) %b) #0 {
define:
  call void @g() }  declare void @g()
attributes #0 = { "a"="b" }
!0 = !{ptr @g, !"kernel"}`

func TestIRIsCutIntoEntitiesHoweverItsLinesAreBroken(t *testing.T) {
	var got []string
	for _, e := range ReadIR(sampleIR) {
		got = append(got, fmt.Sprintf("%s|%s|%q|%v|%v", e.Keyword, e.Name, e.Params, e.Globals(), e.IsPrivate()))
	}
	want := []string{
		`target||[]|[]|false`, `|%pair|[]|[]|false`, `|@text|[]|[]|false`, `|@other|[]|[f g]|false`,
		`define|@"f g"|["{ i32, i8 } %a" "ptr byval(%pair) %b"]|[g]|true`,
		`declare|@g|[]|[]|false`, `attributes|#0|[]|[]|false`, `|!0|[]|[g]|false`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func FuzzReadIR(f *testing.F) {
	f.Add(sampleIR)
	f.Fuzz(func(t *testing.T, text string) {
		var joined strings.Builder
		for _, e := range ReadIR(text) {
			joined.WriteString(e.Text)
		}
		solid := func(text string) string {
			return string(slices.DeleteFunc([]byte(text), func(c byte) bool { return c <= ' ' }))
		}
		if solid(joined.String()) != solid(uncommentedIR(text)) {
			t.Errorf("the entities hold %q", joined.String())
		}
	})
}
