package api

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// image is an image parameter with a pixel for each work-item.
type image struct {
	kind    stated.Kind
	channel num.Type
	written bool
}

// extents differ in each dimension, so that swapped coordinates show.
var extents = map[stated.Kind]struct {
	size       []int
	coordinate string
}{
	stated.Image1D:       {[]int{24}, "i"},
	stated.Image1DBuffer: {[]int{24}, "i"},
	stated.Image1DArray:  {[]int{8, 3}, "(int2)(i % 8, i / 8)"},
	stated.Image2D:       {[]int{8, 3}, "(int2)(i % 8, i / 8)"},
	stated.Image2DArray:  {[]int{4, 3, 2}, "(int4)(i % 4, i / 4 % 3, i / 12, 0)"},
	stated.Image3D:       {[]int{4, 3, 2}, "(int4)(i % 4, i / 4 % 3, i / 12, 0)"},
}

const pixels = 24

func addImages(suite *gen.Draft) {
	suite.Add(imageTest(suite, "image_d", 120, true,
		image{stated.Image2D, num.Float, false}, image{stated.Image2D, num.Int, true},
		image{stated.Image2DArray, num.UInt, false},
		image{stated.Image1D, num.Int, false}, image{stated.Image1D, num.Float, true},
		image{stated.Image1DBuffer, num.Float, false}, image{stated.Image1DBuffer, num.UInt, true},
		image{stated.Image1DArray, num.UInt, false}, image{stated.Image1DArray, num.Float, true}))
	suite.Add(imageTest(suite, "image_d_write_array", 120, false, image{stated.Image2DArray, num.Float, true}))
	suite.Add(imageTest(suite, "image_d_3d", 0, false, image{stated.Image3D, num.Float, false}))
	// Every device with images takes eight to read.
	suite.Add(imageTest(suite, "min_max_read_image_args", 0, false, slices.Repeat([]image{{stated.Image2D, num.Float, false}}, 8)...))
}

// imageTest copies each read image to a buffer, and a buffer to each written image.
// The sampler is an argument too, or else a constant.
func imageTest(suite *gen.Draft, name string, version int, passSampler bool, images ...image) manifest.Test {
	var args, buffers []stated.Arg
	var params, pointers []string
	body := []string{"int i = get_global_id(0);"}
	if !passSampler {
		body = append(body, "const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;")
	}
	for n, im := range images {
		extent := extents[im.kind]
		arg := stated.Arg{Name: fmt.Sprint("image", n), Kind: im.kind, Type: im.channel, Size: extent.size}
		buffer := stated.Arg{Name: fmt.Sprint("buffer", n), Kind: stated.Buffer, Type: im.channel, Count: arg.Len()}
		suffix := map[num.Type]string{num.Float: "f", num.Int: "i", num.UInt: "ui"}[im.channel]
		access, sampler := "__read_only", "sampler, "
		if im.kind == stated.Image1DBuffer {
			sampler = ""
		}
		if im.written {
			access, buffer.Data, arg.Want = "__write_only", stated.All(stated.Random), stated.Copy(buffer.Name)
			body = append(body, fmt.Sprintf("write_image%s(%s, %s, %s[i]);", suffix, arg.Name, extent.coordinate, buffer.Name))
		} else {
			arg.Data, buffer.Want = stated.All(stated.Random), stated.Copy(arg.Name)
			body = append(body, fmt.Sprintf("%s[i] = read_image%s(%s, %s%s);", buffer.Name, suffix, arg.Name, sampler, extent.coordinate))
		}
		args, params = append(args, arg), append(params, fmt.Sprintf("%s %s_t %s", access, im.kind, arg.Name))
		buffers, pointers = append(buffers, buffer), append(pointers, fmt.Sprintf("__global %s4 *%s", im.channel, buffer.Name))
	}
	if passSampler {
		args, params = append(args, stated.Arg{Name: "sampler", Kind: stated.Sampler}), append(params, "sampler_t sampler")
	}
	// A file to each, as a device may lack what any one of them needs.
	suite.Write(dialect.OpenCL, name, "", cKernel(dialect.OpenCL, name, append(params, pointers...), body))
	const reason = "only OpenCL has image arguments"
	return manifest.Test{
		Name:   name,
		Absent: map[dialect.Dialect]string{dialect.PTX: reason, dialect.CUDA: reason, dialect.HIP: reason},
		Kernels: []manifest.Kernel{{
			Label: label, Files: []string{gen.File(dialect.OpenCL, name)}, Requires: []ext.Name{ext.Images}, OpenCLC: version,
			Case: &stated.Case{Global: []int{pixels}, Args: append(args, buffers...)},
		}},
	}
}
