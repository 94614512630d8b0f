package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

// childVariable marks a process as a worker.
const childVariable = "BITEXACT_INTERNAL_WORKER"

// A worker starts here, before the program's own flags or tests get a look.
func init() { serveIfChild() }

func serveIfChild() {
	if os.Getenv(childVariable) != mark() {
		return
	}
	for fd := 3; fd <= 5; fd++ {
		syscall.CloseOnExec(fd) // a driver's own children must not hold the pipes open
	}
	runtime.LockOSThread()
	unbufferIfEchoed()
	// The thread that feeds the device must never wait for the goroutines that judge.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 3)
	// Little outlives a test, so the heap would be collected every few megabytes. This counts, and is never touched.
	defer runtime.KeepAlive(make([]byte, 64<<20))
	c := &child{
		replies: gob.NewEncoder(os.NewFile(4, "replies")), notes: os.NewFile(5, "steps"), programs: map[int]*built{},
	}
	requests := make(chan request)
	go func() {
		for decoder := gob.NewDecoder(os.NewFile(3, "requests")); ; {
			var r request
			if decoder.Decode(&r) != nil { // the parent is gone, even if a kernel is still running
				_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
				os.Exit(1)
			}
			requests <- r
		}
	}()
	for r := range requests {
		c.send(c.serve(r))
	}
}

// child is the worker's own side.
type child struct {
	replies *gob.Encoder
	notes   *os.File
	step    step
	timeout time.Duration

	target   target.Target
	judge    sweep.Judge
	programs map[int]*built
}

func (c *child) send(r reply) {
	if c.replies.Encode(r) != nil {
		os.Exit(1)
	}
}

func (c *child) serve(r request) (answer reply) {
	var err error
	defer func() {
		if p := recover(); p != nil { // ours, so no kernel is to be accused of a crash
			err, answer.Unusable = fmt.Errorf("internal error: %v\n%s", p, debug.Stack()), true
		}
		if err != nil {
			answer.Error = err.Error()
		}
	}()
	if r.Forget {
		c.forget(func(*built) bool { return true })
	}
	switch {
	case r.Open != "":
		c.timeout = r.Timeout
		if err = c.proveOps(r.Ops); err != nil {
			break
		}
		c.target, err = targets.Open(r.Open, r.Options)
		if err == nil {
			c.judge.Target, answer.Device = c.target, c.target.Device()
		}
	case r.List != "":
		answer.Names, err = targets.Devices(r.List)
	case r.Entries != nil:
		err = c.watch(building, 0, func(ctx context.Context) error {
			p, err := c.target.Build(ctx, *r.Entries)
			if err != nil {
				return err
			}
			answer.Names = p.Entries()
			return p.Close()
		})
	case r.Query != nil:
		answer.Answer, err = c.serveQuery(r.Query)
		answer.Unusable = err != nil
	case r.Job != nil:
		c.judge.Prepare = func(call func(context.Context) error) error {
			if r.NoDigests != "" {
				return errors.New(r.NoDigests)
			}
			return c.prepare(call)
		}
		err = c.run(r.Job)
		answer.Unusable = err != nil
		if err == nil {
			c.forget(func(b *built) bool { return b.once })
		}
	}
	return answer
}

// errTimeout marks a call that gave up at its deadline.
var errTimeout = errors.New("timeout")

// watch makes a call into the vendor's code, and tells the parent whose it is.
func (c *child) watch(doing activity, kernel int, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), c.timeout)
	defer cancel()
	if err := c.note(doing, kernel); err != nil {
		return err
	}
	err := call(ctx)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w: %w", errTimeout, err)
	}
	if noteErr := c.note(ownCode, kernel); err == nil {
		err = noteErr
	}
	return err
}

func (c *child) note(doing activity, kernel int) error {
	c.step = step{c.step.Serial + 1, doing, uint32(kernel)}
	if err := c.step.write(c.notes); err != nil {
		return &target.Unimplemented{Reason: "the temporary folder takes no more: " + err.Error()}
	}
	return nil
}

// prepare makes the calls that get digests ready. If they leave the process unusable it
// ends there, so that the parent deals with that as with a death, and blames no kernel.
func (c *child) prepare(call func(context.Context) error) error {
	return c.watch(preparing, 0, func(ctx context.Context) error {
		err := call(ctx)
		if fault, ok := errors.AsType[*target.Fault](err); ok && fault.Fatal || err != nil && ctx.Err() != nil {
			os.Exit(1)
		}
		return err
	})
}
