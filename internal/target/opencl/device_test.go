package opencl

import (
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/ext"
)

func TestGroupFunctionsComeByExtensionFeatureOrVersion(t *testing.T) {
	for _, c := range []struct {
		listed, features string
		version          int
		want             []ext.Name
	}{
		{"cl_intel_subgroups", "", 300, nil},
		{"cl_khr_subgroups cl_khr_subgroup_ballot", "", 200,
			[]ext.Name{ext.SubGroups, ext.SubGroupBallot, ext.WorkGroupCollectives}},
		{"", "__opencl_c_work_group_collective_functions", 300, []ext.Name{ext.WorkGroupCollectives}},
		{"", "__opencl_c_subgroups", 310, []ext.Name{ext.SubGroups, ext.SubGroupTypes, ext.SubGroupShuffle,
			ext.SubGroupShuffleRelative, ext.SubGroupRotate}},
	} {
		var present []ext.Name
		for _, e := range groupExtensions(strings.Fields(c.listed), strings.Fields(c.features), c.version) {
			if e.Present {
				present = append(present, e.Name)
			}
		}
		if !slices.Equal(present, c.want) {
			t.Errorf("%+v has %v", c, present)
		}
	}
}
