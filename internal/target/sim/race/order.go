package race

// This file keeps what barriers and fences have put in order.

// scoped has a clock for what holds within the block, and one for what holds on the whole device.
type scoped struct{ block, device *clock }

func (s scoped) join(other scoped) scoped {
	return scoped{join(s.block, other.block), join(s.device, other.device)}
}

// within returns what a fence or an access of a scope may take.
func (s scoped) within(scope Scope) *clock {
	if scope == Block {
		return s.block
	}
	return join(s.block, s.device)
}

// view is what a thread knows of others' accesses.
type view struct {
	known *clock
	// seen is what its atomic reads have brought, and an acquiring fence would make known.
	seen scoped
	// fenced is what its releasing fences have covered, and an atomic write would hand on.
	fenced scoped
}

func (v view) join(other view) view {
	return view{join(v.known, other.known), v.seen.join(other.seen), v.fenced.join(other.fenced)}
}

// ordering is the state of the group that runs.
type ordering struct {
	// now advances whenever a thread's accesses so far are handed to another.
	now uint64
	// barrier is the time of the group's last barrier. Clocks hold only what that does not say.
	barrier     uint64
	first, size int
	views       []view // empty until a thread has one
	// A clock's keys are the threads, and then the blocks.
	threads, blockSize, shift int
}

func (o *ordering) start(l Launch) {
	o.now, o.threads, o.blockSize = 0, l.Threads, l.BlockSize
	for o.shift = 0; o.blockKey(l.Threads)>>o.shift >= fan; {
		o.shift += fanBits
	}
}

func (o *ordering) begin(first, n int) {
	o.first, o.size, o.barrier, o.views = first, n, 0, o.views[:0]
}

func (o *ordering) blockKey(thread int) int { return o.threads + thread/o.blockSize }

func (o *ordering) view(lane int32) *view {
	if len(o.views) == 0 {
		o.views = append(o.views, make([]view, o.size)...)
	}
	return &o.views[lane]
}

// Barrier orders all that the block's threads have done before all that they will do.
func (o *ordering) Barrier() {
	o.now++
	o.barrier = o.now
	var all, last view
	for _, v := range o.views {
		if v != last {
			all, last = all.join(v), v
		}
	}
	for i := range o.views {
		o.views[i] = all
	}
}

// Synchronize is a barrier for some lanes.
func (o *ordering) Synchronize(lanes []int32) {
	all, last := view{known: o.stamp(lanes...)}, view{}
	for _, lane := range lanes {
		if v := *o.view(lane); v != last {
			all, last = all.join(v), v
		}
	}
	for _, lane := range lanes {
		o.views[lane] = all
	}
}

// stamp returns a clock that knows the lanes' own accesses so far.
func (o *ordering) stamp(lanes ...int32) *clock {
	o.now++
	c := new(clock)
	for _, lane := range lanes {
		c.set(o.first+int(lane), o.shift, o.now)
	}
	return c
}

// release returns all that comes before a lane's next access, for the threads in a scope.
func (o *ordering) release(lane int32, scope Scope) scoped {
	own := o.stamp(lane)
	if o.barrier != 0 {
		own.set(o.blockKey(o.first), o.shift, o.barrier)
	}
	all := join(o.view(lane).known, own)
	if scope == Block {
		return scoped{block: all}
	}
	return scoped{all, all}
}

// Fence orders a lane's accesses with those of the threads that it has heard from, or will tell, by atomic accesses.
func (o *ordering) Fence(lane int32, scope Scope, order Order) {
	v := o.view(lane)
	if order.Acquires {
		v.known = join(v.known, v.seen.within(scope))
	}
	if order.Releases {
		v.fenced = v.fenced.join(o.release(lane, scope))
	}
}

// follows reports whether an earlier access is ordered before what a lane does now at a site.
func (o *ordering) follows(earlier record, lane int32, s *Site) bool {
	thread := int(earlier.thread)
	if thread == o.first+int(lane) || earlier.time < o.barrier && uint(thread-o.first) < uint(o.size) {
		return true
	}
	if len(o.views) == 0 {
		return false
	}
	knows := func(c *clock) bool {
		return c != nil && earlier.time < max(c.at(thread, o.shift), c.at(o.blockKey(thread), o.shift))
	}
	v := &o.views[lane]
	return knows(v.known) || (s.Uncached || s.Scope != Plain) && (knows(v.seen.block) || knows(v.seen.device))
}

// message is what the atomic writes to a place have released.
type message struct {
	scoped
	// from is the key of the block for which scoped.block holds.
	from int
}

// to returns the part of a message that a thread can take.
func (o *ordering) to(m message, lane int32) scoped {
	if m.block != nil && m.from != o.blockKey(o.first+int(lane)) {
		m.block = nil
	}
	return m.scoped
}

// receive gives a lane what its atomic read brings.
func (o *ordering) receive(m message, lane int32, s *Site) {
	if m.scoped == (scoped{}) {
		return
	}
	v, brought := o.view(lane), o.to(m, lane)
	v.seen = v.seen.join(brought)
	if s.Acquires {
		v.known = join(v.known, brought.within(s.Scope))
	}
}

// send returns a message with what a lane's atomic write adds to it.
func (o *ordering) send(m message, lane int32, s *Site) message {
	if len(o.views) == 0 && !s.Releases {
		return m
	}
	sent := o.to(m, lane).join(o.view(lane).fenced)
	if s.Releases {
		sent = sent.join(o.release(lane, s.Scope))
	}
	return message{sent, o.blockKey(o.first + int(lane))}
}
