//go:build !linux

package driver

// watchWrittenFiles yields nothing: only Linux reports that a writer has closed a file.
// The caller then waits for the writer to exit.
func watchWrittenFiles(string) <-chan string { return nil }
