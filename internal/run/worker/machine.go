package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"regexp"
	"sync"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// CheckMachine returns an error if the errors or crashes among a job's outcomes may be the machine's, since
// a folder has filled or the target has stopped working since its self-test. They are then no results.
func (w *Worker) CheckMachine(ctx context.Context, job Job, outcomes []Outcome) error {
	suspect, retest := false, dialect.Dialect("")
	for _, o := range outcomes {
		r, unit := o.Result, job.Kernels[o.Index].Unit
		// A fault that an interpreter finds in a launch owes nothing to the machine.
		crashed := r.Status == result.Crash && (o.BuildFailed || !w.device.Interpreted)
		if r.Status != result.Error && !crashed {
			continue
		}
		if complaint := noRoom.FindString(r.Reason + "\n" + r.Log); complaint != "" {
			unwritten := fmt.Errorf("a file could not be written, so no kernel is to blame: %s", complaint)
			return cmp.Or(checkRoom(w.device), unwritten)
		}
		if r.Blame == result.BlameTool {
			continue
		}
		suspect = true
		if !o.BuildFailed || unit.Once { // the kernels of a wider unit are yet to be built apart
			retest = unit.Dialect
		}
	}
	if !suspect {
		return nil
	}
	if err := checkRoom(w.device); err != nil || retest == "" {
		return err
	}
	entry := fmt.Sprint(selfTestEntry, "_", rand.Uint32()) // which no cache of builds has
	again := func() error { return w.selfTest(ctx, retest, entry, "can no longer run") }
	if err := again(); err == nil || errors.As(err, new(*OpenError)) {
		return err
	}
	w.Close() // a kernel may have damaged only its own process
	return again()
}

// roomNeeded is more than a compiler writes for one of our files. A compiler deletes what it has half
// written, so a folder that was too full for it need not be full afterwards.
const roomNeeded = 16 << 20

// noRoom matches a line with the C library's and Go's words for ENOSPC, EDQUOT and SIGXFSZ.
var noRoom = regexp.MustCompile(
	`(?i).*(no space left on device|dis[ck] quota exceeded|file size limit exceeded|\bSIGXFSZ\b).*`)

// tryingRoom keeps many workers from filling a folder between them.
var tryingRoom sync.Mutex

// scratch lists the folders that a device needs room in. Any compiler may use the temporary one.
func scratch(device target.Device) []string {
	if device.Compiler == "" {
		return device.Scratch
	}
	return append([]string{os.TempDir()}, device.Scratch...)
}

// checkRoom returns an error if one of a device's folders cannot take roomNeeded bytes. Only
// writing them tells, since a quota, a limit on files or a lack of inodes shows in no free space.
func checkRoom(device target.Device) error {
	tryingRoom.Lock()
	defer tryingRoom.Unlock()
	for _, folder := range scratch(device) {
		if err := fill(folder); err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err
			}
			return fmt.Errorf("the target writes its files to %s, which cannot take %d MiB more (%w), "+
				"so no kernel is to blame; make room there, or choose another folder", folder, roomNeeded>>20, err)
		}
	}
	return nil
}

func fill(folder string) error {
	file, err := os.CreateTemp(folder, "bitexact-")
	if err != nil {
		return err
	}
	err = os.Remove(file.Name())
	for block, left := make([]byte, 1<<20), roomNeeded; left > 0 && err == nil; left -= len(block) {
		_, err = file.Write(block)
	}
	return errors.Join(err, file.Close())
}
