package judge

import "github.com/bitexact/bitexact/internal/target"

// Guesses names the instructions that a kernel can reach, and whose stand-ins may not give the hardware's bits.
func Guesses(p target.Program, entry string) []string {
	if g, ok := p.(target.Guesser); ok && len(g.Guesses(entry)) > 0 {
		return g.Guesses(entry)
	}
	return nil
}

// Aside calls a function on another thread, and waits for it. A driver may have changed the
// floating-point settings of its own thread, so nothing that computes a verdict runs there.
func Aside(f func()) {
	done := make(chan any)
	go func() {
		defer func() { done <- recover() }()
		f()
	}()
	if p := <-done; p != nil {
		panic(p)
	}
}
