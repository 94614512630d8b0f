package ptx

// The String methods give a node's text as it stands in a printed module, without indentation or a final newline.

func (f *Func) String() string      { return stmtText(f) }
func (v *Var) String() string       { return stmtText(v) }
func (in *Instr) String() string    { return stmtText(in) }
func (b *Block) String() string     { return stmtText(b) }
func (t *Prototype) String() string { return stmtText(t) }
func (d *Directive) String() string { return stmtText(d) }
func (l Label) String() string      { return stmtText(l) }
func (c Comment) String() string    { return stmtText(c) }

func (o Reg) String() string     { return operandText(o) }
func (o Symbol) String() string  { return operandText(o) }
func (o Int) String() string     { return operandText(o) }
func (o Float32) String() string { return operandText(o) }
func (o Float64) String() string { return operandText(o) }
func (o Address) String() string { return operandText(o) }
func (o Element) String() string { return operandText(o) }
func (o Offset) String() string  { return operandText(o) }
func (o Generic) String() string { return operandText(o) }
func (o Masked) String() string  { return operandText(o) }
func (o Not) String() string     { return operandText(o) }
func (o Negated) String() string { return operandText(o) }
func (o Pair) String() string    { return operandText(o) }
func (o Vector) String() string  { return operandText(o) }
func (o List) String() string    { return operandText(o) }

func stmtText(s Stmt) string {
	var p printer
	s.print(&p)
	return p.String()
}

func operandText(o Operand) string {
	var p printer
	o.printOperand(&p)
	return p.String()
}
