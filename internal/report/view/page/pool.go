package page

import (
	"encoding/json"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// pool holds each distinct value once, and is written as a list.
type pool[T any] struct {
	all    []T
	places map[string]int
}

// add returns the place of the value that has a key, which is this one if there was none.
func (p *pool[T]) add(key string, value T) int {
	place, ok := p.places[key]
	if !ok {
		if p.places == nil {
			p.places = map[string]int{}
		}
		place = len(p.all)
		p.all, p.places[key] = append(p.all, value), place
	}
	return place
}

// MarshalJSON writes the values in order.
func (p pool[T]) MarshalJSON() ([]byte, error) { return json.Marshal(append([]T{}, p.all...)) }

// text is a place in the page's pool of texts. Zero is the empty text.
type text int

// ownID stands for a kernel's id in a text about that kernel, so that a suite's replay lines are one text.
// Text that has been made safe never holds it.
const ownID = "\x00"

func (d *data) safe(s string) text { return text(d.Texts.add(s, s)) }

func (d *data) line(s string) text { return d.safe(usertext.Line(s)) }

func (d *data) lineAbout(id result.ID, s string) text {
	return d.safe(strings.ReplaceAll(usertext.Line(s), usertext.Line(string(id)), ownID))
}
