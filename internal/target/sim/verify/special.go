package verify

import (
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// specialRegister describes the special registers whose names match a pattern.
type specialRegister struct {
	name  *regexp.Regexp
	t     ptx.Type
	needs level
	// shrinks means that it had fewer bits once, and may still be read so.
	shrinks bool
}

func sreg(pattern string) *regexp.Regexp { return regexp.MustCompile(`^%(` + pattern + `)$`) }

var specialRegisters = []specialRegister{
	{sreg(`n?(tid|ctaid)\.[xyzwrgba]`), ptx.U32, level{}, true},
	{sreg(`laneid|warpid|smid|clock|pm[0-3]`), ptx.U32, level{}, false},
	{sreg(`gridid`), ptx.U64, level{}, true},
	{sreg(`nwarpid|nsmid|lanemask_(eq|le|lt|ge|gt)`), ptx.U32, level{version: 20, sm: 20}, false},
	{sreg(`clock64`), ptx.U64, level{version: 20, sm: 20}, false},
	{sreg(`envreg([12]?\d|3[01])`), ptx.U32, level{version: 21}, false},
	{sreg(`pm[4-7]`), ptx.U32, level{version: 30, sm: 20}, false},
	{sreg(`globaltimer`), ptx.U64, level{version: 31, sm: 30}, false},
	{sreg(`globaltimer_(lo|hi)`), ptx.U32, level{version: 31, sm: 30}, false},
	{sreg(`pm[0-7]_64`), ptx.U64, level{version: 40, sm: 50}, false},
	{sreg(`(total|dynamic)_smem_size`), ptx.U32, level{version: 41, sm: 20}, false},
	{sreg(`clock_hi`), ptx.U32, level{version: 50, sm: 20}, false},
	{sreg(`reserved_smem_offset_(begin|end|cap|0|1)`), ptx.U32, level{version: 76, sm: 80}, false},
	{sreg(`(n?clusterid|cluster_n?ctaid)\.[xyzwrgba]|cluster_n?ctarank`), ptx.U32, level{version: 78, sm: 90}, false},
	{sreg(`is_explicit_cluster`), ptx.Pred, level{version: 78, sm: 90}, false},
	{sreg(`current_graph_exec`), ptx.U64, level{version: 80, sm: 50}, false},
	{sreg(`aggr_smem_size`), ptx.U32, level{version: 81, sm: 90}, false},
}

// specialOf finds a special register, or the first element of a vector of them.
func specialOf(name string) (specialRegister, bool) {
	for _, r := range specialRegisters {
		if strings.HasPrefix(name, "%") && (r.name.MatchString(name) || r.name.MatchString(name+".x")) {
			return r, true
		}
	}
	return specialRegister{}, false
}

// special checks a name that the module does not declare.
func (c *checker) special(name string, want operand) *Problem {
	r, ok := specialOf(name)
	switch {
	case !ok && want.special && strings.HasPrefix(name, "%"):
		return c.unknown("%s is not a declared register", name)
	case !ok:
		return illegal("%s is not a declared register", name)
	case want.special && want.t == ptx.B128:
		return doubt("%s as a whole", name)
	case !want.special || want.written || !r.name.MatchString(name):
		return illegal("the special register %s cannot be this operand", name)
	}
	want.wider = want.wider || r.shrinks && want.t != ptx.Pred
	return worse(c.needs(name, r.needs), suits(name, r.t, want))
}
