package spir

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/target"
)

// Khronos's kernels index arrays of fixed sizes by their ids, and so hold for no larger launch.
const (
	workItems = 32
	groupSize = 8
)

const (
	// widestVector is how many elements a work-item may take through a scalar pointer.
	widestVector = 16
	// opaqueSize is the bytes that a work-item may take through any other pointer.
	opaqueSize = 512
)

// call is how a kernel is launched.
type call struct {
	entry         string
	global, local []int
	params        []param
}

// param is a parameter, and the array of elements that it is given.
type param struct {
	target.Param
	kind judge.Kind
	// vector is the type of the parameter, or of what it points to. That of a struct,
	// a union or an enum is uint, and its domain the first few enumerators.
	vector
	count  int
	domain domain
	image  target.Image // all but the pixels
}

// imageShapes holds an image of each type that is as wide as the launch.
var imageShapes = map[string]target.Image{
	"image1d_t":        {Size: []int{workItems}},
	"image1d_buffer_t": {Size: []int{workItems}, Layout: target.LayoutBuffer},
	"image1d_array_t":  {Size: []int{workItems, 4}, Layout: target.LayoutArray},
	"image2d_t":        {Size: []int{workItems, workItems}},
	"image2d_array_t":  {Size: []int{workItems, workItems, 4}, Layout: target.LayoutArray},
	"image3d_t":        {Size: []int{workItems, workItems, 4}},
}

// baseType splits a type's name into what it points to, or itself, and whether it is a pointer.
func baseType(p target.Param) (name string, pointer bool) {
	name, pointer = strings.CutSuffix(strings.TrimSpace(p.Type), "*")
	return strings.TrimSpace(name), pointer
}

// params decides what each of a kernel's parameters is given.
func (r *run) params(ctx context.Context, described []target.Param, items int) ([]param, error) {
	params := make([]param, len(described))
	locals, integerBuffers := 0, false
	for i, d := range described {
		p, err := r.param(ctx, d, max(items, workItems))
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", d.Name, err)
		}
		params[i] = p
		integerBuffers = integerBuffers || p.kind == judge.InBuffer && !p.element.IsFloat()
		if p.kind == judge.InLocalMemory {
			locals++
		}
	}
	for i := range params {
		p := &params[i]
		if p.domain == (domain{}) {
			p.domain = r.source.domainOf(i, integerBuffers)
		}
		// Half of local memory is left for the kernel's own variables and the driver's.
		if limit := r.device.Limits.LocalMemory; p.kind == judge.InLocalMemory && limit > 0 {
			p.count = min(p.count, max(limit/2/locals/p.element.Size()/widestVector, 1)*widestVector)
		}
	}
	return params, nil
}

func (r *run) param(ctx context.Context, d target.Param, items int) (param, error) {
	name, pointer := baseType(d)
	p := param{Param: d, kind: judge.ByValue}
	resolved := r.source.resolve(name)
	if shape, ok := imageShapes[resolved]; ok {
		p.kind, p.vector, p.image = judge.InImage, vector{r.source.channel(name), 4}, shape
		p.image.Channel, p.image.Written = target.Channel(p.element.String()), d.Written
		p.count = p.lanes * target.Items(shape.Size)
		return p, nil
	}
	if resolved == "sampler_t" {
		p.kind, p.element = judge.AsSampler, num.UChar // of which it has none
		return p, nil
	}
	var builtIn bool
	p.vector, builtIn = parseVector(resolved)
	if !builtIn {
		p.vector, p.domain = vector{num.UInt, 1}, domain{bits: 1}
	}
	switch {
	case pointer && !builtIn:
		p.count = items * opaqueSize / p.element.Size()
	case pointer && p.lanes == 1:
		p.count = items * widestVector
	case pointer:
		p.count = items * p.slots()
	case builtIn:
		p.count = p.slots()
		if !p.element.IsFloat() && p.lanes == 1 { // a count, a stride or an offset
			p.element, p.domain = p.element.Unsigned(), domain{bits: 2}
		}
	default:
		size, err := r.sizeOf(ctx, name)
		if err != nil {
			return param{}, err
		}
		if size%p.element.Size() != 0 {
			p.element = num.UChar
		}
		p.count = size / p.element.Size()
	}
	if d.Space == target.SpaceLocal {
		p.kind = judge.InLocalMemory
	} else if pointer {
		p.kind = judge.InBuffer
	}
	return p, nil
}

var imageCall = regexp.MustCompile(`\b(?:read|write)_image(f|i|ui)\s*\(`)

// channel returns the type of an image's channels: the one that ends the name of its
// typedef, or else the one that the source reads and writes. Any other is undefined.
func (s source) channel(typeName string) num.Type {
	if v, ok := parseVector(typeName[strings.LastIndex(typeName, "_")+1:]); ok {
		return v.element
	}
	if match := imageCall.FindStringSubmatch(string(s)); match != nil {
		return map[string]num.Type{"f": num.Float, "i": num.Int, "ui": num.UInt}[match[1]]
	}
	return num.Float
}

// maxValueSize is far above any device's limit on the size of a kernel's arguments.
const maxValueSize = 1 << 20

// sizeOf has the device's compiler measure a type, since argument information does not.
func (r *run) sizeOf(ctx context.Context, typeName string) (int, error) {
	if size, ok := r.sizes[typeName]; ok {
		return size, nil
	}
	const entry = "bitexact_sizeof"
	probe := fmt.Sprintf("\nkernel void %s(global uint *size) { *size = sizeof(%s); }\n", entry, typeName)
	program, err := r.loader.BuildSource(ctx, slices.Concat(r.text, []byte(probe)))
	if err != nil {
		return 0, err
	}
	defer program.Close()
	one := []int{1}
	out := judge.Arg{Name: "size", Data: make([]byte, 4)}
	l := judge.Launch{Entry: entry, Global: one, Local: one, Args: []judge.Arg{out}}
	after, err := l.Run(ctx, r.target, program)
	if err != nil {
		return 0, err
	}
	size := int(num.UInt.Load(after.Arrays[0], 0))
	if size == 0 || size > maxValueSize {
		return 0, fmt.Errorf("the device gives %d for sizeof(%s)", size, typeName)
	}
	r.sizes[typeName] = size
	return size, nil
}

// draw returns the parameter's elements for one round.
func (p param) draw(r *rand.Rand) []byte {
	array := make([]byte, p.count*p.element.Size())
	if p.kind != judge.InLocalMemory {
		for i := range p.count {
			p.element.Store(array, i, p.domain.draw(p.element, r))
		}
	}
	return array
}
