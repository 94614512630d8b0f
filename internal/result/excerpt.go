package result

// Excerpt is a few elements of one launch, with what they must hold: the first wrong ones, or else the first that were checked.
type Excerpt struct {
	Round int
	// Places, if set, names the output in which the kernel told each work-item's sub-group and lane.
	// The wanted values hold only where that output has this FNV-1a hash.
	Places   string
	Hash     uint64
	Elements []Element
}

// Element is an element of an argument.
type Element struct {
	What  string
	Arg   string
	Index int
	// Want is a right value. The bits in Open may differ from it.
	Want, Open uint64
}
