package stated

// This file keeps a pass from resting on what an interpreter had to choose.

import (
	"context"
)

// reversedText is what a fault says if only the second order shows it.
const reversedText = "the result hangs on what the hardware may choose, such as the order of the threads: " +
	"it is right in the interpreter's first launch, and wrong in its second"

// try launches and judges one round. If that is right, and an interpreter's arbitrary choices may be why,
// the round must be right under the opposite choices too.
func (c *Case) try(ctx context.Context, k Kernel, seed uint64, round, skew int) (*Trial, error) {
	t, err := c.tryOnce(ctx, k, seed, round, skew, false)
	if err != nil {
		return nil, err
	}
	if _, allowsEveryOrder := t.check.(atomic); allowsEveryOrder || !t.choices.Arbitrary || t.count(wrong) > 0 {
		return t, nil
	}
	other, err := c.tryOnce(ctx, k, seed, round, skew, true)
	if err != nil || other.count(wrong) > 0 {
		return other, err
	}
	return t, nil
}

// refuseUndefined makes each element wrong that has been judged and holds undefined bits, whatever they came to.
func (t *Trial) refuseUndefined() {
	for _, undefined := range t.choices.Undefined {
		e := t.args[undefined.Arg]
		for i, offset := range undefined.Elements(e.Type.Size()) {
			if e.verdicts[i] == right || e.verdicts[i] == uncounted {
				e.Wrong(i, e.After[i], "")
			}
			if m, listed := e.wrong[i]; listed {
				m.Note, m.Unwritten = "undefined: "+undefined.Cause(offset), false
				e.wrong[i] = m
			}
		}
	}
}
