package race_test

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/bitexact/bitexact/internal/target/sim/race"
)

const (
	warpSize, blockSize, blocks = 2, 6, 3
	threads                     = blockSize * blocks
	memorySize                  = 512
	flag                        = 1 // the region of the flags; the data is region 0
)

// The sites are reads and writes of 1, 2 and 4 bytes, and then two for the flags.
const (
	releasing = 6
	acquiring = 7
)

func sites() (all []race.Site) {
	for i := range 6 {
		all = append(all, race.Site{Line: i, Kind: race.Kind(i % 2), Size: 1 << (i / 2)})
	}
	return append(all,
		race.Site{Kind: race.Reduce, Size: 4, Scope: race.Device, Order: race.Order{Releases: true}},
		race.Site{Kind: race.Read, Size: 4, Scope: race.Device, Order: race.Order{Acquires: true}})
}

// model is the textbook's check: a whole vector clock for each thread, and every access kept.
type model struct {
	clocks   [threads][threads]int
	flag     [threads]int
	accesses []modelAccess
	raced    bool
}

type modelAccess struct {
	thread, time, from, to int
	writes                 bool
}

func (m *model) access(thread, offset int, s race.Site) {
	m.clocks[thread][thread]++
	a := modelAccess{thread, m.clocks[thread][thread], offset, offset + s.Size, s.Kind == race.Write}
	for _, old := range m.accesses {
		conflicts := old.from < a.to && a.from < old.to && (old.writes || a.writes)
		m.raced = m.raced || conflicts && m.clocks[thread][old.thread] < old.time
	}
	m.accesses = append(m.accesses, a)
}

func learn(clock *[threads]int, from [threads]int) {
	for i, time := range from {
		clock[i] = max(clock[i], time)
	}
}

func (m *model) synchronize(first int, lanes []int32) {
	var all [threads]int
	for _, lane := range lanes {
		learn(&all, m.clocks[first+int(lane)])
	}
	for _, lane := range lanes {
		m.clocks[first+int(lane)] = all
	}
}

// play runs a random program on the detector and the model, until either finds a race.
func play(d *race.Detector, r *rand.Rand, flags bool) (found, exists bool) {
	m, all, block := new(model), sites(), []int32{0, 1, 2, 3, 4, 5}
	d.Start(race.Launch{Threads: threads, BlockSize: blockSize, WarpSize: warpSize, Sites: all})
	d.Add(memorySize, false)
	d.Add(4, false)
	for first := 0; first < threads; first += blockSize {
		d.Begin(first, blockSize)
		for range r.IntN(8) {
			lanes := slices.DeleteFunc(slices.Clone(block), func(int32) bool { return r.IntN(3) == 0 })
			switch choice := r.IntN(8); {
			case len(lanes) == 0 || choice == 0:
				d.Barrier()
				m.synchronize(first, block)
			case choice == 1:
				warp := block[lanes[0]&^1:][:warpSize]
				d.Synchronize(warp)
				m.synchronize(first, warp)
			case choice < 4 && flags:
				for _, lane := range lanes {
					if clock := &m.clocks[first+int(lane)]; choice == 2 {
						found = found || d.Access(flag, releasing, lane, 0, true) != nil
						learn(&m.flag, *clock)
					} else {
						found = found || d.Access(flag, acquiring, lane, 0, false) != nil
						learn(clock, m.flag)
					}
				}
			default:
				site := r.IntN(3)*2 + r.IntN(3)/2
				stride, start := []int{4, 4, 4, 4, 8, 0}[r.IntN(6)],
					[]int{0, 0, 0, 4, 200}[r.IntN(5)]+r.IntN(4)&-all[site].Size
				offset := func(lane int32) int { return start + (first+int(lane))*stride }
				proven := d.Strided(0, site, lanes, offset(lanes[0]), stride)
				for _, lane := range lanes {
					found = found || !proven && d.Access(0, site, lane, offset(lane), site%2 == 1) != nil
					m.access(first+int(lane), offset(lane), all[site])
				}
			}
			if found || m.raced {
				return found, m.raced
			}
		}
	}
	return false, false
}

func TestItAgreesWithWholeVectorClocks(t *testing.T) {
	const programs = 5000
	d := new(race.Detector)
	for _, flags := range []bool{false, true} {
		racy, missed := 0, 0
		for seed := range uint64(programs) {
			found, exists := play(d, rand.New(rand.NewPCG(seed, 1)), flags)
			// Four reads stand for all, which is exact where only barriers order them.
			if found && !exists || exists && !found && !flags {
				t.Fatalf("seed %d, flags %v: found %v, and the model %v", seed, flags, found, exists)
			}
			if exists {
				racy++
			}
			if exists && !found {
				missed++
			}
		}
		if racy < programs/10 || racy > programs*9/10 || missed > racy/100 {
			t.Errorf("flags %v: %d of %d programs have a race, and %d of those are missed", flags, racy, programs,
				missed)
		}
	}
}

func TestPartsThatRunAtOnceFindTheRacesBetweenThem(t *testing.T) {
	const read, write = 4, 5
	for name, c := range map[string]struct {
		// Each part writes its own elements, and then reads these.
		offset func(first int) int
		races  bool
	}{
		"its own":         {func(first int) int { return 4 * first }, false},
		"never written":   {func(int) int { return 400 }, false},
		"the next part's": {func(first int) int { return 4 * ((first + blockSize) % threads) }, true},
	} {
		d, lanes := new(race.Detector), []int32{0, 1, 2, 3, 4, 5}
		d.Start(race.Launch{Threads: threads, BlockSize: blockSize, WarpSize: warpSize, Sites: sites()})
		d.Add(memorySize, false)
		parts := []*race.Detector{{}, {}, {}}
		var found atomic.Bool
		d.Parallel(parts, func(i int) {
			p, first := parts[i], i*blockSize
			p.Begin(first, blockSize)
			for _, a := range [][2]int{{write, 4 * first}, {read, c.offset(first)}} {
				if p.Strided(0, a[0], lanes, a[1], 4) {
					continue
				}
				p.Alone()
				for _, lane := range lanes {
					if p.Access(0, a[0], lane, a[1]+4*int(lane), a[0] == write) != nil {
						found.Store(true)
					}
				}
			}
		})
		if found.Load() != c.races {
			t.Errorf("%s: found a race: %v", name, found.Load())
		}
	}
}
