package verify

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/bitexact/bitexact/ptx"
)

// lastMinor gives the last release of each major version. That of version 9 is not known yet, so it has the most that
// any had.
var lastMinor = []int{1: 5, 3, 2, 3, 1, 5, 8, 8, 8}

// firstVersion gives the version of PTX that brought each architecture.
var firstVersion = map[string]int{
	"10": 10, "11": 10, "12": 12, "13": 12, "20": 20, "21": 20, "30": 30, "32": 40, "35": 31, "37": 41,
	"50": 40, "52": 41, "53": 42, "60": 50, "61": 50, "62": 50, "70": 60, "72": 61, "75": 63,
	"80": 70, "82": 62, "86": 71, "87": 74, "89": 78, "90": 78, "90a": 80,
	"100": 86, "100a": 86, "100f": 88, "101": 86, "101a": 86, "101f": 88, "103": 88, "103a": 88, "103f": 88,
	"120": 87, "120a": 87, "120f": 88, "121": 88, "121a": 88, "121f": 88,
}

var architecture = regexp.MustCompile(`^(?:sm|compute)_((\d{2,3})[af]?)$`)

func (c *checker) header(m *ptx.Module) *Problem {
	switch v := m.Version; {
	case v == ptx.Version{}:
		return illegal("the module has no .version")
	case len(m.Target) == 0:
		return illegal("the module has no .target")
	case v.Major >= len(lastMinor) || v.Major == len(lastMinor)-1 && v.Minor > lastMinor[v.Major]:
		return doubt(".version %d.%d", v.Major, v.Minor)
	case v.Minor > lastMinor[v.Major]:
		return illegal("PTX has no .version %d.%d", v.Major, v.Minor)
	case m.AddressSize != 0 && m.AddressSize != 32 && m.AddressSize != 64:
		return illegal(".address_size must be 32 or 64")
	case !architecture.MatchString(m.Target[0]):
		return illegal(".target must start with an architecture, such as sm_75")
	}
	c.level.version = 10*m.Version.Major + m.Version.Minor
	for _, word := range m.Target {
		if p := c.target(m, word); p != nil {
			return p
		}
	}
	if m.AddressSize != 0 {
		return c.needs(".address_size", level{version: 23})
	}
	return nil
}

func (c *checker) target(m *ptx.Module, word string) *Problem {
	if parts := architecture.FindStringSubmatch(word); parts != nil {
		first, known := firstVersion[parts[1]]
		c.level.letter = parts[1][len(parts[2]):]
		c.level.sm, _ = strconv.Atoi(parts[2])
		if !known && c.level.version <= checkedVersion {
			return illegal("PTX %d.%d has no .target %s", m.Version.Major, m.Version.Minor, word)
		}
		return c.needs(".target "+word, level{version: first})
	}
	isSection := func(s ptx.Stmt) bool { d, ok := s.(*ptx.Directive); return ok && d.Name == "section" }
	switch {
	case word == "texmode_unified" && slices.Contains(m.Target, "texmode_independent"):
		return illegal(".target names both texture modes")
	case word == "debug" && !slices.ContainsFunc(m.Decls, isSection):
		return illegal(".target debug needs sections of debugging data")
	case word == "map_f64_to_f32" && c.level.sm >= 13:
		return illegal("map_f64_to_f32 is for architectures before sm_13")
	case word == "map_f64_to_f32":
		return doubt("the target option %s", word)
	case word != "texmode_unified" && word != "texmode_independent" && word != "debug":
		return c.unknown("there is no .target %s", word)
	}
	return nil
}
