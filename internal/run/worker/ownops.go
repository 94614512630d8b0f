package worker

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"sync"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
)

// A program's own ops are added after this package's init function has run. So a child is
// told how many its parent has, and goes on with its program until it has as many. It then
// proves that they are the same ops: by their results, since a reference may read anything.

// mark is the value of childVariable at which a process with the ops added so far becomes a worker.
func mark() string { return strconv.Itoa(1 + len(catalog.Added())) }

// AddOp adds a program's own op, whose reference must go through Guarded. In a child that waits for this op, it does
// not return.
func AddOp(row *op.Row) error {
	err := catalog.Add(row)
	if err == nil {
		serveIfChild()
	}
	return err
}

// referencePanic is a panic in a program's own reference.
type referencePanic struct{ error }

// onPanic does not return. A child replaces it, since the goroutines that judge have no caller to unwind to.
var onPanic = func(p referencePanic) { panic(p) }

// references is held during each call of a program's own reference, which need not be safe for concurrent use.
var references sync.Mutex

// Guarded returns a function of a program's own op, for any goroutine, and such that its panic is no kernel's crash.
func Guarded[T any](row *op.Row, f func(op.Args) T) func(op.Args) T {
	return func(x op.Args) T {
		references.Lock()
		defer references.Unlock()
		defer func() {
			if p := recover(); p != nil {
				onPanic(referencePanic{
					fmt.Errorf("the reference of %s panicked on %v: %v\n%s", row.Name, judge.Values(row.Args, x), p,
						debug.Stack()),
				})
			}
		}()
		return f(x)
	}
}

// Fingerprints identifies each op that the program has added, by its signature, its bound and its results at the quick
// level.
func Fingerprints() (_ []string, err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case referencePanic:
			err = p.error
		default:
			panic(p)
		}
	}()
	return result.Map(catalog.Added(), fingerprint), nil
}

func fingerprint(row *op.Row) string {
	source := inputs.New(row.InputSpec(), inputs.Quick, 0)
	n, x := int(source.Count), make(op.Args, len(row.Args))
	operands := result.Map(row.Args, func(t num.Type) []byte { return make([]byte, n*t.Size()) })
	source.Fill(operands, 0, n)
	text := []byte(row.Signature() + row.Form(dialect.PTX).Rule.Text)
	for i := range n {
		for j, t := range row.Args {
			x[j] = t.Load(operands[j], i)
		}
		if row.Domain != nil && !row.Domain(x) {
			text = append(text, 0)
		} else if row.Exact != nil {
			r := row.Exact(x)
			parts := []float64{r.Hi, r.Lo, float64(r.Exp)}
			text, _ = binary.Append(append(text, 1), binary.LittleEndian, parts) // floats have a fixed size
		} else {
			text = binary.LittleEndian.AppendUint64(append(text, 1), row.Ref(x))
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// proveOps holds the child's ops to its parent's fingerprints. From then on, a reference that panics ends the request.
func (c *child) proveOps(parents []string) error {
	own, err := Fingerprints()
	if err != nil {
		return fmt.Errorf("in a worker process, %w", err)
	}
	for i, row := range catalog.Added() {
		if own[i] != parents[i] {
			return fmt.Errorf("the reference of %s gives other results in a worker process; it must depend on nothing "+
				"that is random, or that is set after the last op is added", row.Name)
		}
	}
	onPanic = func(p referencePanic) {
		c.send(reply{Error: p.Error(), Unusable: true})
		select {} // until the parent ends this process
	}
	return nil
}

// stopIfChild ends a child that has waited in vain for an op, and has run on into its program.
func stopIfChild() {
	if os.Getenv(childVariable) != "" {
		fmt.Fprintln(os.Stderr, "a worker process has fewer ops than its parent; "+
			"a program must add the same ops every time it starts, before it runs a suite")
		os.Exit(1)
	}
}
