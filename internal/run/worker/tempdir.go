package worker

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// tempDir is a worker's temporary folder, in which it and its compilers leave copies of the user's sources.
// None of them can clean up when it is killed, so others do: the parent; a shell, if the parent is killed
// too; and the next run, if every process of a job is killed at once.
type tempDir struct {
	dir string
	// lock tells other runs that the folder is in use.
	lock *os.File
	// cleaner is the shell, which waits for the end of its input. It holds that open.
	cleaner *exec.Cmd
}

const tempPrefix = "bitexact-worker-"

func newTempDir() (*tempDir, error) {
	removeAbandonedOnce()
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	t := new(tempDir)
	t.dir, err = os.MkdirTemp(parent, tempPrefix)
	if err != nil {
		return nil, err
	}
	// The file gets its name once it is locked. Where there are no locks, other runs therefore leave the folder alone.
	t.lock, err = os.CreateTemp(t.dir, "")
	if err == nil && tryLock(t.lock) {
		err = os.Rename(t.lock.Name(), filepath.Join(t.dir, lockPlace()))
	}
	if err != nil {
		t.remove()
		return nil, err
	}
	return t, nil
}

// lockPlace names the lock after the machine, since a folder that several share may have locks that each sees alone.
func lockPlace() string {
	host, _ := os.Hostname()
	return "lock-" + strings.ReplaceAll(host, "/", "_")
}

func tryLock(file *os.File) bool { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil }

// cleanerScript tries twice, since a process that has just been killed may yet finish making a file.
const cleanerScript = `read -r _; kill -9 "-$GROUP"; rm -rf "$FOLDER" || rm -rf "$FOLDER"`

// cleanAfterParent has a process group killed and the folder removed if this process dies.
func (t *tempDir) cleanAfterParent(group int) (err error) {
	// Its command line does not hold our name, so it outlives a kill of everything that does.
	cmd := exec.Command("/bin/sh", "-c", cleanerScript)
	cmd.Env = append(os.Environ(), fmt.Sprint("GROUP=", group), "FOLDER="+t.dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err = cmd.Start(); err == nil {
		t.cleaner = cmd
	} else if errors.Is(err, os.ErrNotExist) { // a container without a shell takes its files with it
		return nil
	}
	return err
}

// remove is for when the worker is dead.
func (t *tempDir) remove() {
	if os.RemoveAll(t.dir) != nil {
		_ = os.RemoveAll(t.dir) // as in cleanerScript
	}
	if t.cleaner != nil {
		_ = t.cleaner.Process.Kill()
		_ = t.cleaner.Wait() // which closes its input
	}
	t.lock.Close()
}

var removeAbandonedOnce = sync.OnceFunc(func() { removeAbandoned(os.TempDir()) })

// removeAbandoned removes the folders of this user's workers whose runs are gone.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), tempPrefix) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		if info, err := entry.Info(); err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
			continue
		}
		if lock, err := os.OpenFile(filepath.Join(dir, lockPlace()), os.O_RDWR, 0); err == nil {
			if tryLock(lock) {
				_ = os.RemoveAll(dir) // what stays is tried again by the next run
			}
			lock.Close()
		}
	}
}
