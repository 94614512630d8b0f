package worker

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"sync"

	"github.com/bitexact/bitexact/internal/target"
)

// roomNeeded is more than a compiler writes for one of our files. A compiler deletes what it has half
// written, so a folder that was too full for it need not be full afterwards.
const roomNeeded = 16 << 20

// noRoom matches the C library's and Go's words for ENOSPC, EDQUOT and SIGXFSZ.
var noRoom = regexp.MustCompile(`(?i)no space left on device|dis[ck] quota exceeded|file size limit exceeded|\bSIGXFSZ\b`)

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
			return fmt.Errorf("the target writes its files to %s, which cannot take %d MiB more (%w), so no kernel is to blame; "+
				"make room there, or choose another folder", folder, roomNeeded>>20, err)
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
