package engine

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
)

// Shard is part Index, from 1, of Count. The zero Shard is the whole run.
// It is a flag's value.
type Shard struct {
	Index, Count int
}

// Set parses I/N.
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	switch {
	case indexErr != nil || countErr != nil:
		return fmt.Errorf("a shard is I/N, such as 2/8")
	case count < 1 || count > result.MaxShards:
		return fmt.Errorf("a run has from 1 to %d shards", result.MaxShards)
	case index < 1 || index > count:
		return fmt.Errorf("shards count from 1 to %d", count)
	}
	*s = Shard{index, count}
	return nil
}

func (s Shard) String() string {
	if s == (Shard{}) {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the value in help.
func (Shard) Type() string { return "I/N" }

// Record is the shard as a report states it.
func (s Shard) Record() *result.Shards {
	if s == (Shard{}) {
		return nil
	}
	return &result.Shards{Have: []int{s.Index}, Of: s.Count}
}

// take returns the shard's share of one suite's units of work, in their order.
// The costliest unit goes first, each to the shard that has the least so far. The
// suite's name picks the shard that starts, so that no one shard gets the costliest
// of every suite, and so that a suite is split in the same way whatever runs beside it.
func take[Unit any](s Shard, suite string, units []Unit, cost func(Unit) uint64) []Unit {
	if s.Count <= 1 {
		return units
	}
	costs, order := make([]uint64, len(units)), make([]int, len(units))
	for i, unit := range units {
		costs[i], order[i] = max(cost(unit), 1), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	place := (s.Index - 1 + int(crc32.ChecksumIEEE([]byte(suite))%uint32(s.Count))) % s.Count
	loads, mine := make([]uint64, s.Count), make([]bool, len(units))
	for _, i := range order {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += costs[i]
		mine[i] = lightest == place
	}
	var share []Unit
	for i, unit := range units {
		if mine[i] {
			share = append(share, unit)
		}
	}
	return share
}
