package intrinsics

// CUDA's __vi functions: the least or the greatest of two or three values, in 16-bit lanes or whole words.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// minMax is min or max on one type of lane.
type minMax struct {
	laneType
	opcode ptx.Opcode
	// relu, if set, makes a negative result 0.
	relu ptx.Modifier
}

func minMaxRows() (rows []*op.Row) {
	for _, opcode := range []ptx.Opcode{ptx.Min, ptx.Max} {
		for _, l := range []laneType{{32, true}, {32, false}, {16, true}, {16, false}} {
			m := minMax{l, opcode, ""}
			rows = append(rows, m.ofThreeRow(), m.ofSumRow(), m.comparingRow())
			m.relu = "relu"
			if l.signed {
				rows = append(rows, m.ofThreeRow(), m.ofSumRow(), m.ofTwoRow("%s"))
			}
		}
	}
	return rows
}

func (m minMax) of(a, b int64) int64 {
	if a < b != (m.opcode == ptx.Min) {
		a = b
	}
	if m.relu != "" {
		return max(a, 0)
	}
	return a
}

func (m minMax) ptxType() ptx.Type {
	if m.bits == 16 {
		return lower.PairType(num.IntegerOf(16, m.signed))
	}
	return lower.Type(m.word())
}

// emit appends an instruction on the lanes of two words.
func (m minMax) emit(b *ptx.Builder, opcode ptx.Opcode, relu ptx.Modifier, x, y ptx.Operand) ptx.Reg {
	return lower.Into(b.Reg(ptx.B32), b.Do(opcode, relu, m.ptxType()), x, y)
}

// row starts the row of __vi<stem>_<type>[_relu]. In the stem and the doc, %s stands for min or max.
func (m minMax) row(stem string, n int, doc string, f laneFunc) *op.Row {
	name, doc := "vi"+fmt.Sprintf(stem, m.opcode)+"_"+string(m.ptxType()), fmt.Sprintf(doc, m.opcode)
	if m.relu != "" {
		doc += ", or 0 if that is negative"
	}
	r := m.laneType.row(name, n, doc, f)
	r.Key = op.Key{Function: name, ReLU: m.relu != ""} // which has its type in it
	if m.bits == 32 {
		r.Doc, r.Result = doc+".", m.word()
		r.Args = slices.Repeat([]num.Type{m.word()}, n)
	}
	if m.bits == 16 || m.relu != "" {
		r.Edit(dialect.PTX).Needs = op.Needs{Version: ptx.Version{Major: 8}, SM: 90}
	}
	r.Set(op.Intrinsic("__"+r.Key.String(), n), dialect.CUDA)
	r.Edit(dialect.CUDA).Since = ext.CUDA122
	return r
}

func (m minMax) ofTwoRow(stem string) *op.Row {
	r := m.row(stem, 2, "%s(a, b)", func(a, b, _ int64) int64 { return m.of(a, b) })
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return m.emit(b, m.opcode, m.relu, x[0], x[1])
	}
	return r
}

func (m minMax) ofThreeRow() *op.Row {
	r := m.row("%s3", 3, "%s(a, b, c)", func(a, b, c int64) int64 { return m.of(m.of(a, b), c) })
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return m.emit(b, m.opcode, m.relu, m.emit(b, m.opcode, "", x[0], x[1]), x[2])
	}
	return r
}

func (m minMax) ofSumRow() *op.Row {
	r := m.row("add%s", 3, "%s(a + b, c), where the sum wraps", func(a, b, c int64) int64 {
		return m.of(m.wrap(a+b), c)
	})
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return m.emit(b, m.opcode, m.relu, m.emit(b, ptx.Add, "", x[0], x[1]), x[2])
	}
	if r.Result == num.Int {
		r.SetRule(op.Rule{
			Text:   "undefined if the sum overflows, since below sm_90 CUDA's header adds in C",
			Clause: "C99 6.5",
			Domain: sumFitsInt,
		}, dialect.CUDA, dialect.HIP)
	}
	return r
}

// comparingRow declares __vibmin or __vibmax, which also store for each lane, the highest first, whether a is the
// result.
func (m minMax) comparingRow() *op.Row {
	r, order, t := m.ofTwoRow("b%s"), map[ptx.Opcode]ptx.Modifier{ptx.Min: ptx.LE, ptx.Max: ptx.GE}[m.opcode],
		num.IntegerOf(m.bits, m.signed)
	test, doc := laneTest(order)
	for lane := m.count() - 1; lane >= 0; lane-- {
		holds := &op.Row{Key: r.Key, Args: r.Args, Result: num.UChar, Ref: func(x op.Args) uint64 {
			return uint64(test(m.at(x[0], lane), m.at(x[1], lane), 0))
		}}
		holds.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			of := func(word ptx.Operand) ptx.Operand {
				if m.bits == 32 {
					return word
				}
				low, high := lower.Unpack(b, t, word)
				return []ptx.Reg{low, high}[lane]
			}
			return b.Op(ptx.Selp, ptx.B16)(ptx.Int(1), ptx.Int(0),
				b.Op(ptx.Setp, order, lower.Type(t))(of(x[0]), of(x[1])))
		}
		r.Further = append(r.Further, holds)
		r.Edit(dialect.CUDA).Expr = fmt.Sprintf("%s, (bool *)&$R%d)",
			strings.TrimSuffix(r.Form(dialect.CUDA).Expr, ")"), len(r.Further))
	}
	r.Doc += " out2 is 1 if " + doc +
		map[int]string{32: ".", 16: " in the high lane, and out3 if so in the low one."}[m.bits]
	return r
}
