package race

import (
	"slices"
	"sync"
)

// team is the detectors that follow the parts of one launch at the same time.
type team struct {
	mu      sync.Mutex
	claims  []claim        // of all the parts, for each region
	running sync.WaitGroup // the parts that have neither paused nor ended
}

// part is a detector's place in a team.
type part struct {
	team *team
	// paused means that it waits for turn to be closed.
	paused bool
	turn   chan struct{}
}

// Parallel calls run for each part of a launch that has no barriers, fences or atomic accesses, and waits for all.
// Each part has a goroutine and a detector of its own. They run at once for as long as none can race with another.
// Those that might then take turns.
func (d *Detector) Parallel(parts []*Detector, run func(part int)) {
	t := &team{claims: make([]claim, len(d.regions))}
	for i, p := range parts {
		p.Start(d.launch)
		for _, r := range d.regions {
			p.Add(r.size, r.perBlock)
		}
		p.part = part{team: t, turn: make(chan struct{})}
		t.running.Go(func() { run(i) })
	}
	t.running.Wait()
	paused := slices.DeleteFunc(slices.Clone(parts), func(p *Detector) bool { return !p.paused })
	if len(paused) > 0 {
		d.adopt(parts)
	}
	for _, p := range paused {
		own := p.regions
		p.regions, p.team = d.regions, nil
		t.running.Add(1)
		close(p.turn)
		t.running.Wait()
		p.regions = own
	}
}

// agree adds a part's claim on a region to the team's, if the parts still cannot race with it.
func (d *Detector) agree(region int, c claim) bool {
	if d.team == nil {
		return true
	}
	own := &d.regions[region].claim
	c = own.with(c)
	if c == *own {
		return true
	}
	d.team.mu.Lock()
	defer d.team.mu.Unlock()
	all := d.team.claims[region].with(c)
	if all.safe() {
		d.team.claims[region], *own = all, c
	}
	return all.safe()
}

// Alone returns once no other part of the launch runs, and none will until this one has ended.
func (d *Detector) Alone() {
	if d.team != nil {
		d.paused = true
		d.team.running.Done()
		<-d.turn
	}
}

// adopt takes over the parts' records. They have no race among them.
func (d *Detector) adopt(parts []*Detector) {
	for i := range d.regions {
		r := &d.regions[i]
		for _, p := range parts {
			r.claim, r.runs = r.claim.with(p.regions[i].claim), append(r.runs, p.regions[i].runs...)
		}
		for _, p := range parts {
			cells := p.regions[i].cells
			for offset, c := range cells.all {
				records := []record{c.write, c.read}
				if c.more != nil {
					records = append(records, c.more.reads[:]...)
				}
				for _, made := range records {
					if made.made() {
						d.restore(r, offset, 1<<cells.grain, made)
					}
				}
			}
		}
	}
}
