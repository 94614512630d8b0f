package session

import (
	"sync"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/store"
	"github.com/bitexact/bitexact/internal/run/engine"
)

// collector is the results of a run so far.
type collector struct {
	mu      sync.Mutex
	results map[result.ID]result.Result
	journal *store.Journal
	each    func(result.Result)
}

// omitted is the reason of a kernel that a Part omits.
const omitted = "left out by Ginkgo's filters"

func isOmitted(r result.Result) bool { return r.Skip == result.SkipUser && r.Reason == omitted }

// begin enters every result that takes no work, and returns the kernels that remain.
func (l *collector) begin(plans []*engine.Plan, finished map[result.ID]result.Result,
	part Part) (map[result.ID]bool, error) {
	wanted := map[result.ID]bool{}
	for _, p := range plans {
		for _, r := range p.Results() {
			if earlier, ok := finished[r.ID]; ok && r.Status == result.Missing {
				r = earlier
			}
			l.results[r.ID] = r
			switch {
			case r.Status != result.Missing:
				l.each(r)
			case part.Omits != nil && part.Omits(r.ID):
				r.Status, r.Skip, r.Reason = result.Skip, result.SkipUser, omitted
				if err := l.add(r); err != nil {
					return nil, err
				}
			default:
				wanted[r.ID] = true
			}
		}
	}
	return wanted, nil
}

func (l *collector) add(r result.Result) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.results[r.ID] = r
	l.each(r)
	if l.journal != nil {
		return l.journal.Add(r)
	}
	return nil
}
