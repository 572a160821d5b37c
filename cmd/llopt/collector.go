package main

import (
	"os"
	"runtime"
)

// ballastSize is how much garbage may pile up beyond Go's usual allowance, which is the size of the live
// heap. It saves most collections on a module of a few megabytes, and keeps llopt below opt's memory.
const ballastSize = 24 << 20

// deferCollections trades some memory for time until release is called, unless the user has set GOGC.
// The runtime has no setting for a minimum heap, so this holds a block that counts as live, but that is
// never touched and so takes no memory. A small input ends before it would gain.
func deferCollections(inputSize int) (release func()) {
	var ballast []byte
	if inputSize > 8<<10 && os.Getenv("GOGC") == "" {
		ballast = make([]byte, ballastSize)
	}
	return func() { runtime.KeepAlive(ballast) }
}
