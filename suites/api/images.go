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
var extents = map[stated.Kind][]int{
	stated.Image1D: {24}, stated.Image1DBuffer: {24}, stated.Image1DArray: {8, 3},
	stated.Image2D: {8, 3}, stated.Image2DArray: {4, 3, 2}, stated.Image3D: {4, 3, 2},
}

// coordinate returns that of pixel number i. One of three dimensions has a fourth lane.
func (im image) coordinate(i gen.Expr) gen.Expr {
	var lanes gen.Vector
	for _, side := range extents[im.kind] {
		lanes, i = append(lanes, gen.Op(i, gen.Modulo, gen.Int(side))), gen.Op(i, gen.Over, gen.Int(side))
	}
	if len(lanes) == 1 {
		return lanes[0]
	}
	return append(lanes, gen.Int(0))[:len(lanes)+len(lanes)%2]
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
	eight := slices.Repeat([]image{{stated.Image2D, num.Float, false}}, 8)
	suite.Add(imageTest(suite, "min_max_read_image_args", 0, false, eight...))
}

// imageTest copies each read image to a buffer, and a buffer to each written image.
// The sampler is an argument too, or else a constant.
func imageTest(suite *gen.Draft, name string, version int, passSampler bool, images ...image) manifest.Test {
	var args, buffers []stated.Arg
	f, pointers := &gen.Func{}, &gen.Func{}
	i := f.Let("i", gen.Of(num.Int), gen.Ask(gen.GlobalID))
	sampler := &gen.Var{Name: "sampler", Type: gen.Type{C: "sampler_t"}}
	if !passSampler {
		const flags = "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST"
		sampler = f.Let(sampler.Name, sampler.Type.ReadOnly(), gen.InOpenCL(sampler.Type, flags))
	}
	for n, im := range images {
		arg := stated.Arg{Name: fmt.Sprint("image", n), Kind: im.kind, Type: im.channel, Size: extents[im.kind]}
		buffer := stated.Arg{Name: fmt.Sprint("buffer", n), Kind: stated.Buffer, Type: im.channel, Count: arg.Len()}
		suffix := map[num.Type]string{num.Float: "f", num.Int: "i", num.UInt: "ui"}[im.channel]
		access := map[bool]string{false: "__read_only", true: "__write_only"}[im.written]
		t := gen.VectorOf(im.channel, 4)
		param := f.Param(arg.Name, gen.Type{C: fmt.Sprintf("%s %s_t", access, im.kind)})
		pixel := gen.At(pointers.Output(buffer.Name, t), i)
		if im.written {
			buffer.Data, arg.Want = stated.All(stated.Random), stated.Copy(buffer.Name)
			f.Do(gen.CallOpenCL(t, "write_image"+suffix, param, im.coordinate(i), pixel))
		} else {
			arg.Data, buffer.Want = stated.All(stated.Random), stated.Copy(arg.Name)
			operands := []gen.Expr{param, sampler, im.coordinate(i)}
			if im.kind == stated.Image1DBuffer {
				operands = slices.Delete(operands, 1, 2)
			}
			f.Set(pixel, gen.CallOpenCL(t, "read_image"+suffix, operands...))
		}
		args, buffers = append(args, arg), append(buffers, buffer)
	}
	if passSampler {
		args, f.Params = append(args, stated.Arg{Name: "sampler", Kind: stated.Sampler}), append(f.Params, sampler)
	}
	f.Params = append(f.Params, pointers.Params...)

	const reason = "only OpenCL has image arguments"
	absent := map[dialect.Dialect]string{dialect.PTX: reason, dialect.CUDA: reason, dialect.HIP: reason}
	test := manifest.Test{Name: name, Absent: absent}
	c := &stated.Case{Global: []int{pixels}, Args: append(args, buffers...)}
	// A file to each, as a device may lack what any one of them needs.
	k := manifest.Kernel{Label: label, Requires: []ext.Name{ext.Images}, OpenCLC: version, Case: c}
	suite.Print(&test, k, name, f, dialect.OpenCL)
	return test
}
