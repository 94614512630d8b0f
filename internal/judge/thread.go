package judge

// OffDriverThread calls a function on another thread, and waits for it. A driver may have changed the
// floating-point settings of its own thread, so nothing that computes a verdict runs there.
func OffDriverThread(f func()) {
	done := make(chan any)
	go func() {
		defer func() { done <- recover() }()
		f()
	}()
	if p := <-done; p != nil {
		panic(p)
	}
}
