// Command zips writes the built-in archives: the suites named as arguments, or all.
package main

import (
	"flag"
	"log"
	"path/filepath"

	"github.com/bitexact/bitexact/internal/gen"
	_ "github.com/bitexact/bitexact/internal/gen/all"
)

func main() {
	dir := flag.String("dir", "archives", "the folder to write to")
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = gen.Names()
	}
	for _, name := range names {
		tree, err := gen.Tree(name)
		if err == nil {
			err = tree.WriteZip(filepath.Join(*dir, name+".zip"))
		}
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}
