package main

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

func isHalfArithmetic(row *op.Row) bool { return row.Args[0] == num.Half }
