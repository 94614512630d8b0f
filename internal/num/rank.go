package num

// Rank orders a type's values as unsigned numbers. A float's NaNs lie at the two ends.
func (t Type) Rank(x uint64) uint64 {
	switch {
	case t.IsFloat() && x&t.SignBit() != 0:
		return ^x & t.Mask()
	case t.IsFloat() || t.Signed():
		return x ^ t.SignBit()
	}
	return x
}

// Unrank returns the value that has a rank.
func (t Type) Unrank(rank uint64) uint64 {
	switch {
	case t.IsFloat() && !t.IsScale() && rank&t.SignBit() == 0:
		return ^rank & t.Mask()
	case t.IsFloat() || t.Signed():
		return rank ^ t.SignBit()
	}
	return rank
}
