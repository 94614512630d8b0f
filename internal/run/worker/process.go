package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// process is one child, as its parent sees it.
type process struct {
	cmd      *exec.Cmd
	pipe     *os.File
	requests *gob.Encoder
	replies  chan reply // closed when the child is gone
	notes    *os.File
	output   tail
	echo     echo
	tempDir  *tempDir
	opened   bool // its target
}

// withoutCaches returns the variables that turn drivers' caches off. PoCL still compiles in a folder, and leaves files
// there if it is killed.
func withoutCaches(tempDir string) []string {
	return []string{
		"POCL_KERNEL_CACHE=0", "POCL_CACHE_DIR=" + tempDir, "MESA_SHADER_CACHE_DISABLE=true", "CUDA_CACHE_DISABLE=1",
		"AMD_COMGR_CACHE=0",
	}
}

func start(uncached bool) (_ *process, err error) {
	stopIfChild()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(self), replies: make(chan reply)}
	p.tempDir, err = newTempDir()
	if err != nil {
		return nil, fmt.Errorf("starting a worker: the temporary folder, which TMPDIR names, is of no use: %w", err)
	}
	requestsIn, requestsOut, err1 := os.Pipe()
	repliesIn, repliesOut, err2 := os.Pipe()
	notes, err3 := os.CreateTemp(p.tempDir.dir, "steps-")
	defer requestsIn.Close()
	defer repliesOut.Close()
	if err = errors.Join(err1, err2, err3); err == nil {
		p.cmd.Env = append(os.Environ(), childVariable+"="+mark(), "TMPDIR="+p.tempDir.dir)
		if uncached {
			p.cmd.Env = append(p.cmd.Env, withoutCaches(p.tempDir.dir)...)
		}
		p.cmd.ExtraFiles = []*os.File{requestsIn, repliesOut, notes}
		var output io.Writer = &p.output
		if Echo != nil {
			output, p.cmd.Env = io.MultiWriter(output, &p.echo), append(p.cmd.Env, echoVariable+"=1")
		}
		p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = output, output, time.Second
		// In a group of its own, it is spared the terminal's Ctrl-C, and its compilers die with it.
		p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		err = p.cmd.Start()
	}
	if err != nil {
		requestsOut.Close()
		repliesIn.Close()
		notes.Close()
		p.tempDir.remove()
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	p.pipe, p.requests, p.notes = requestsOut, gob.NewEncoder(requestsOut), notes
	go func() {
		defer close(p.replies)
		defer repliesIn.Close()
		for decoder := gob.NewDecoder(repliesIn); ; {
			var r reply
			if decoder.Decode(&r) != nil {
				return
			}
			p.replies <- r
		}
	}()
	if err := p.tempDir.cleanAfterParent(p.cmd.Process.Pid); err != nil {
		repliesOut.Close()
		_ = p.stop()
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	return p, nil
}

// death is how a child ended in the middle of a request.
type death struct {
	step
	timedOut bool   // it was killed at the deadline
	killed   bool   // by SIGKILL, before its parent sent one
	cause    string // as the operating system has it
	log      string
}

func (d *death) Error() string {
	if d.timedOut {
		return "the driver did not answer in time"
	}
	return strings.TrimSpace("the driver died (" + d.cause + ")\n" + d.log)
}

// outOfMemory reports whether the system, and not the vendor's code, ended the child.
func (d *death) outOfMemory() bool {
	return d.killed || strings.Contains(d.log, "fatal error: runtime: out of memory") ||
		strings.Contains(d.log, "fatal error: out of memory")
}

const (
	poll = 50 * time.Millisecond
	// grace lets a target that can stop by itself say where it was.
	grace = 500 * time.Millisecond
	// setUpTimeout bounds a step that is no build and no launch, such as opening the device.
	setUpTimeout = 2 * time.Minute
)

// ask sends a request, and returns its last reply. After an error the child is gone.
func (p *process) ask(ctx context.Context, r request, deadline func(step) time.Duration,
	each func(Outcome)) (reply, error) {
	p.output.take()
	_ = p.requests.Encode(r) // if the child is gone, its replies end too
	ticker := time.NewTicker(poll)
	defer ticker.Stop()
	// Ticks are counted, not the time, so that a suspended run does not time out when it wakes.
	var last step
	for waited := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			_ = p.stop()
			return reply{}, context.Cause(ctx)
		case answer, alive := <-p.replies:
			if !alive {
				return reply{}, p.ended()
			}
			if answer.Outcome == nil {
				return answer, nil
			}
			each(*answer.Outcome)
		case <-ticker.C:
			if now := readStep(p.notes); now != last {
				last, waited = now, 0
			}
			waited += poll
			if waited > deadline(last)+grace && (last.Activity != ownCode || waited > setUpTimeout) {
				d := p.stop()
				d.step, d.timedOut = last, true
				return reply{}, d
			}
		}
	}
}

// ended is stop for a child whose replies have ended, and so is dead or dying.
func (p *process) ended() *death {
	gone := hasExited(p.cmd.Process.Pid)
	for waited := time.Duration(0); !gone && waited < grace; waited += time.Millisecond {
		time.Sleep(time.Millisecond)
		gone = hasExited(p.cmd.Process.Pid)
	}
	d := p.stop()
	d.killed = gone && d.cause == "SIGKILL"
	return d
}

// stop kills the child, if it still lives, and says how it ended.
func (p *process) stop() *death {
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	p.pipe.Close()
	_ = p.cmd.Wait() // ProcessState has the cause
	p.echo.flush()
	for range p.replies {
	}
	defer p.tempDir.remove()
	defer p.notes.Close()
	d := &death{step: readStep(p.notes), cause: p.cmd.ProcessState.String(), log: p.output.take()}
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		d.cause = unix.SignalName(status.Signal())
	} else if caught := signalName.FindString(d.log); caught != "" {
		d.cause = caught
	}
	return d
}

// signalName finds the signal that Go's runtime caught, whose exit status does not tell.
var signalName = regexp.MustCompile(`\bSIG[A-Z]{3,4}\b`)

// tail keeps the end of what a child prints, up to the stacks that Go's runtime
// prints after a driver's fault, which say nothing about that fault.
type tail struct {
	mu     sync.Mutex
	text   []byte
	stacks bool
}

const tailSize = 8 << 10

func (t *tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.stacks {
		t.text, _, t.stacks = bytes.Cut(append(t.text, text...), []byte("\nPC=0x"))
		t.text = t.text[max(len(t.text)-tailSize, 0):]
	}
	return len(text), nil
}

func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.text) == tailSize { // its first line has been cut, perhaps within a secret
		t.text = t.text[bytes.IndexByte(t.text, '\n')+1:]
	}
	text := strings.TrimSpace(string(t.text))
	t.text = nil
	return text
}
