package driver

import (
	"bytes"
	"encoding/binary"
	"os"

	"golang.org/x/sys/unix"
)

// watchWrittenFiles yields the name of each file in directory that a writer closes.
// If the system refuses the watch it yields nothing, and the caller waits for the writer to exit.
func watchWrittenFiles(directory string) <-chan string {
	descriptor, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil
	}
	events := os.NewFile(uintptr(descriptor), "inotify")
	if _, err := unix.InotifyAddWatch(descriptor, directory, unix.IN_CLOSE_WRITE); err != nil {
		_ = events.Close()
		return nil
	}
	names := make(chan string, len(dumpPasses))
	go func() {
		defer events.Close()
		buffer := make([]byte, 4096)
		for {
			size, err := events.Read(buffer)
			if err != nil {
				return
			}
			for rest := buffer[:size]; len(rest) > 0; {
				// The last field of an event's header is the padded length of the name that follows it.
				end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[unix.SizeofInotifyEvent-4:])
				if end == unix.SizeofInotifyEvent {
					return // The directory was removed.
				}
				names <- string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))
				rest = rest[end:]
			}
		}
	}()
	return names
}
