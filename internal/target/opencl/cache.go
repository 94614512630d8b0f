package opencl

import (
	"os"
	"path/filepath"
)

// scratch lists the folders, beside the temporary one, without which a platform can build nothing.
// PoCL compiles in its cache, even if it is told to keep nothing there.
func scratch(platform string) []string {
	if platform != "Portable Computing Language" {
		return nil
	}
	if chosen := os.Getenv("POCL_CACHE_DIR"); chosen != "" {
		return []string{chosen}
	}
	if caches := os.Getenv("XDG_CACHE_HOME"); caches != "" {
		return []string{filepath.Join(caches, "pocl")}
	}
	if home := os.Getenv("HOME"); home != "" {
		return []string{filepath.Join(home, ".cache", "pocl")}
	}
	return []string{"/tmp/pocl"}
}
