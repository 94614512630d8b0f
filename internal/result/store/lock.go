package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// ErrBusy means that another run has the folder.
var ErrBusy = errors.New("another run is writing there: give each run, and each shard, a folder of its own")

// lock opens the folder's journal and holds it against other runs until it is
// closed, or until this process dies.
func lock(dir string, wait bool) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	path, how := filepath.Join(dir, JournalName), unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	for {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return nil, err
		}
		// Any other error is from a cluster file system that has no locks, where a run must still work.
		err = unix.Flock(int(file.Fd()), how)
		if errors.Is(err, unix.EWOULDBLOCK) {
			file.Close()
			return nil, fmt.Errorf("%s: %w", dir, ErrBusy)
		}
		if !errors.Is(err, unix.EINTR) && stillAt(file, path) {
			return file, nil
		}
		file.Close()
	}
}

// stillAt reports whether an open file is still the one at path. A run removes its journal when it ends.
func stillAt(file *os.File, path string) bool {
	held, _ := file.Stat() // a file that cannot be seen is the same as no other
	named, _ := os.Stat(path)
	return os.SameFile(held, named)
}
