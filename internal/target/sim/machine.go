package sim

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"

	"github.com/bitexact/bitexact/internal/target/sim/race"
	"github.com/bitexact/bitexact/ptx"
)

// The limits of a launch.
const (
	MaxBlock  = 1024     // threads
	MaxShared = 96 << 10 // bytes
	WarpSize  = warpSize
	// maxStaticShared is the part of that which a kernel's own variables may take. Beyond it, ptxas refuses most
	// kernels.
	maxStaticShared = 48 << 10
	// wideGroup is how many threads run together where blocks need not be kept apart.
	wideGroup = 256
)

// Launch is one run of an entry point.
type Launch struct {
	Entry       string
	Grid, Block [3]uint32
	Args        []Arg
	// Shared is the size of the dynamic shared memory.
	Shared int
	// Skew picks a result for each approximate instruction, as in target.Launch.
	Skew int
	// Reversed makes the other choice wherever Choices.Arbitrary would be set.
	Reversed bool
	// Choices, if set, is filled in.
	Choices *Choices
}

// Choices is what the interpreter had to choose in a launch.
type Choices struct {
	// Arbitrary means that the results may depend on the order of the threads, or on a branch on an unspecified value.
	Arbitrary bool
	Undefined []UndefinedBytes
}

// Arg is a value, or memory that is passed by its address.
type Arg struct {
	Bytes   []byte
	Pointer bool
}

// Machine runs launches, one at a time. It keeps its memory from one to the next.
type Machine struct {
	binding
	helpers []*Machine

	// The group is the threads that run together, each in a lane.
	first, size int
	file        []uint64 // a row of lanes for each register
	threads     []thread
	scheduler
	pc      int    // of the step under way
	passing []held // a call's arguments or results

	// These are for the checks.
	waitState
	marks
	shadows   []shadow // by the number of their region
	races     race.Detector
	arbitrary bool // as in Choices
}

// binding is a launch with its memory laid out.
type binding struct {
	Launch
	module *Module
	kernel *kernel

	globals, shared     []region
	params, sharedBytes []byte
	stride              int // lanes in a full group
}

// row returns a register in every lane.
func (m *Machine) row(r reg) []uint64 { return m.file[int(r)*m.stride:][:m.size] }

// Run runs a launch to its end. The error is a *Refusal, a *Lack, a *BadLaunch or a *Fault,
// or says where the context found the kernel.
func (m *Machine) Run(ctx context.Context, module *Module, l Launch) (err error) {
	m.kernel, err = module.decoded(l.Entry)
	if err != nil {
		return err
	}
	m.Launch, m.module, m.kernel.skew = l, module, l.Skew
	m.kernel.unspecified = junk
	if l.Reversed {
		m.kernel.unspecified = 0
	}
	block, blocks := volume(l.Block), volume(l.Grid)
	if err := l.checkShape(); err != nil {
		return err
	} else if m.kernel.sharedSize+l.Shared > MaxShared {
		return module.lack(m.kernel.entry.Line, "room for more than %d KiB of shared memory", MaxShared>>10)
	}
	if err := m.bind(); err != nil {
		return err
	}
	m.stride = block
	if !m.kernel.cooperates {
		m.stride = min(wideGroup, block*blocks)
	}
	m.watchRegions(block * blocks)
	machines, parts := []*Machine{m}, min(runtime.GOMAXPROCS(0), block*blocks/longLaunch)
	if parts < 2 || m.kernel.cooperates || m.kernel.communicates {
		err = m.runRange(ctx, 0, block*blocks)
	} else {
		err = m.runParts(ctx, parts, block*blocks)
		machines = m.helpers[:parts]
	}
	if err == nil && l.Choices != nil {
		arbitrary := slices.ContainsFunc(machines, func(m *Machine) bool { return m.arbitrary })
		*l.Choices = Choices{arbitrary || m.races.Contended, m.undefinedBytes(machines)}
	}
	return err
}

// The greatest sizes of a block and of a grid in each dimension.
var (
	maxBlockShape = [3]uint32{1024, 1024, 64}
	maxGridShape  = [3]uint32{1<<31 - 1, 65535, 65535}
)

func (l Launch) checkShape() error {
	for i, axis := range "xyz" {
		const format = "a %s has the size %d in %c, which must be from 1 to %d"
		if l.Block[i] < 1 || l.Block[i] > maxBlockShape[i] {
			return &BadLaunch{fmt.Sprintf(format, "block", l.Block[i], axis, maxBlockShape[i])}
		} else if l.Grid[i] < 1 || l.Grid[i] > maxGridShape[i] {
			return &BadLaunch{fmt.Sprintf(format, "grid", l.Grid[i], axis, maxGridShape[i])}
		}
	}
	if threads := volume(l.Block); threads > MaxBlock {
		return &BadLaunch{fmt.Sprintf("a block has %d threads, and the limit is %d", threads, MaxBlock)}
	}
	return nil
}

// watchRegions numbers the global regions and then the shared ones, and starts the race check on them.
func (m *Machine) watchRegions(threads int) {
	m.races.Start(race.Launch{Threads: threads, BlockSize: volume(m.Block), WarpSize: warpSize, Sites: m.kernel.sites})
	for i, r := range m.globals {
		m.globals[i].number = m.races.Add(len(r.data), false)
	}
	for i, r := range m.shared {
		m.shared[i].number = m.races.Add(len(r.data), true)
	}
}

// longLaunch is how many threads make it worth while to use another core.
const longLaunch = 1 << 17

// runParts shares independent threads out among the cores. The error is that of the earliest part.
func (m *Machine) runParts(ctx context.Context, parts, threads int) error {
	for len(m.helpers) < parts {
		m.helpers = append(m.helpers, new(Machine))
	}
	errs, share := make([]error, parts), alignUp(threads/parts+1, m.stride)
	var detectors []*race.Detector
	for _, h := range m.helpers[:parts] {
		h.binding, detectors = m.binding, append(detectors, &h.races)
	}
	m.races.Parallel(detectors, func(i int) {
		errs[i] = m.helpers[i].runRange(ctx, i*share, min((i+1)*share, threads))
	})
	return cmp.Or(errs...)
}

func (m *Machine) runRange(ctx context.Context, from, to int) error {
	m.reset()
	groups := (to - from + m.stride - 1) / m.stride
	for i := range groups {
		// A block that waits for an earlier one would wait for ever if it ran first.
		if m.Reversed && !m.kernel.polls {
			i = groups - 1 - i
		}
		m.first = from + i*m.stride
		m.size = min(m.stride, to-m.first)
		m.startGroup()
		if err := m.runGroup(ctx); err != nil {
			return err
		}
	}
	return nil
}

func volume(shape [3]uint32) int { return int(shape[0]) * int(shape[1]) * int(shape[2]) }

// Hidden reports whether a kernel's parameter is one that a launch may leave out.
func Hidden(param *ptx.Var) bool { return param.Linkage == "hidden" }

// bind lays out the launch's arguments and its shared memory.
func (m *Machine) bind() error {
	k := m.kernel
	params := k.params
	if len(m.Args) < len(params) { // a driver fills in the hidden ones
		if i := slices.IndexFunc(params, func(p *symbol) bool { return Hidden(p.Var) && p.named }); i >= 0 {
			return m.module.lack(params[i].Line, "a value for the hidden parameter %s", params[i].Name)
		}
		params = slices.DeleteFunc(slices.Clone(params), func(p *symbol) bool { return Hidden(p.Var) })
	}
	if len(m.Args) != len(params) {
		return fmt.Errorf("%s has %d parameters, not %d", m.Entry, len(params), len(m.Args))
	}
	m.globals, m.params = append(m.globals[:0], m.module.globals...), resized(m.params, k.paramSize)
	for i, p := range params {
		value := m.Args[i].Bytes
		if m.Args[i].Pointer {
			var address [8]byte
			binary.LittleEndian.PutUint64(address[:],
				add(&m.globals, bufferBase|wideBase&m.module.addressMask(), p.Name, value))
			m.globals[len(m.globals)-1].param = slices.Index(k.params, p) + 1
			value = address[:cmp.Or(m.module.PointerSize(), min(max(p.size, 4), 8))]
		}
		if len(value) != p.size {
			return fmt.Errorf("parameter %d of %s has %d bytes, not %d", i+1, m.Entry, p.size, len(value))
		}
		copy(m.params[p.address-gap:], value)
	}
	m.shared, m.sharedBytes = append(m.shared[:0], k.shared...), resized(m.sharedBytes, k.sharedSize+m.Shared)
	free := m.sharedBytes
	for i, r := range m.shared {
		m.shared[i].data, free = free[:len(r.data)], free[len(r.data):]
	}
	m.shared = append(m.shared, region{name: "the dynamic shared memory", base: dynamicBase, data: free})
	return nil
}

func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

// reset gives the registers their constants, and junk to the rest, so that no launch depends on the one before.
func (m *Machine) reset() {
	m.size, m.file, m.threads = m.stride, resized(m.file, len(m.kernel.initial)*m.stride), resized(m.threads, m.stride)
	for r, value := range m.kernel.initial {
		fill(m.row(reg(r)), value)
	}
	for _, p := range m.kernel.uniforms {
		fill(m.row(p.reg), p.value(m))
	}
	m.defineAll()
	m.markRows, m.arbitrary = resized(m.markRows, len(m.kernel.initial)), false
	m.shadows = resized(m.shadows, len(m.globals)+len(m.shared))
	for i, s := range m.shadows {
		m.shadows[i] = shadow{bits: s.bits[:0]}
	}
}

func (m *Machine) startGroup() {
	for _, p := range m.kernel.positions {
		p.fill(m, m.row(p.reg))
	}
	m.races.Begin(m.first, m.size)
	m.defineAll()
	m.undefine(m.kernel.entry, everyLane[:m.size]...)
	if m.kernel.cooperates {
		fillJunk(m.sharedBytes)
		clear(m.lastWrite[:m.size])
		for _, r := range m.shared {
			m.shadows[r.number].blank(0, len(r.data))
		}
	}
	for i := 0; m.kernel.stacks && i < m.size; i++ {
		t := &m.threads[i]
		t.calls, t.saved, t.stack = t.calls[:0], t.saved[:0], t.stack[:0]
		t.extend(m.kernel.entry.frameSize)
	}
}
