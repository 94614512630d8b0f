package worker

import (
	"fmt"
	"os"
	"regexp"
	"slices"
)

// mappedCode matches a line of /proc/PID/maps that has the code of a file.
var mappedCode = regexp.MustCompile(`(?m)^\S+ ..x. \S+ \S+ \S+ +(/.*)$`)

// Libraries lists the shared libraries that the open target has loaded. Only Linux tells them.
func (w *Worker) Libraries() (paths []string) {
	if w.process == nil {
		return nil
	}
	proc := fmt.Sprint("/proc/", w.process.cmd.Process.Pid)
	maps, _ := os.ReadFile(proc + "/maps")
	self, _ := os.Readlink(proc + "/exe")
	for _, line := range mappedCode.FindAllSubmatch(maps, -1) {
		if path := string(line[1]); path != self {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths)
}
