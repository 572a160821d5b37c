package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"llopt/internal/llfile"
)

// readInput returns the input's name for messages, and its bytes.
func readInput(path string, stdin io.Reader) (name string, src []byte, err error) {
	name, in, size := "<stdin>", stdin, int64(0)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, newFileError(path, "cannot open", err)
		}
		defer file.Close()
		name, in = path, file
	}
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
	}
	if size > llfile.MaxSize {
		return "", nil, llfile.TooLarge(name)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(in, llfile.MaxSize+1)); err != nil {
		return "", nil, newFileError(name, "cannot read", err)
	}
	return name, buffer.Bytes(), nil
}

// newFileError says the path once, and first, like any other error in a file.
func newFileError(path, what string, err error) error {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	return &llfile.Error{File: path, Message: fmt.Sprintf("%s: %v", what, err)}
}

// writeOutput replaces a regular file atomically, so that a failure leaves it as it was. Anything else,
// such as a device or a pipe, it writes to directly.
func writeOutput(path string, content io.WriterTo, stdout io.Writer) (err error) {
	switch info, statErr := os.Stat(path); {
	case path == "-" || path == "/dev/stdout":
		path = "<stdout>"
		_, err = content.WriteTo(stdout)
	case statErr == nil && !info.Mode().IsRegular(), isDescriptor(path):
		err = writeInPlace(path, content)
	default:
		err = replaceFile(path, content)
	}
	if err != nil {
		return newFileError(path, "cannot write", err)
	}
	return nil
}

// isDescriptor reports whether path names an open file, which a replacement would not reach.
func isDescriptor(path string) bool {
	return path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

func writeInPlace(path string, content io.WriterTo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	return errors.Join(err, file.Close())
}

func replaceFile(path string, content io.WriterTo) error {
	if linked, err := filepath.EvalSymlinks(path); err == nil { // keep a link, and replace what it points to
		path = linked
	}
	pending, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := content.WriteTo(pending); err != nil {
		return err
	}
	// Like a compiler, do not wait for the disk: that would take as long as all the rest for a small file.
	if err := pending.Close(); err != nil {
		return err
	}
	return os.Rename(pending.Name(), path)
}
