package profile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strconv"

	"llopt/internal/llfile"
)

// Tools holds the paths of the programs that a profile needs.
type Tools struct{ perf, symbolizer, objdump string }

// FindTools looks the programs up on the path. Its error says what to install.
func FindTools() (tools Tools, err error) {
	if runtime.GOOS != "linux" {
		return Tools{}, errors.New("llopt profile needs perf, which runs only on Linux")
	}
	if tools.perf, err = exec.LookPath("perf"); err != nil {
		return Tools{}, errors.New("perf is not on the path; install it: the package is linux-perf on Debian, linux-tools-generic on Ubuntu, and perf on most others")
	}
	if tools.symbolizer, err = findLLVMTool("llvm-symbolizer"); err != nil {
		return Tools{}, err
	}
	tools.objdump, err = findLLVMTool("llvm-objdump")
	return tools, err
}

// findLLVMTool prefers the newest version, since an old one may not know a new compiler's instructions and DWARF.
func findLLVMTool(name string) (string, error) {
	const futureVersionCount = 8
	for version := llfile.NewestVersion + futureVersionCount; version >= llfile.OldestVersion; version-- {
		if path, err := exec.LookPath(name + "-" + strconv.Itoa(version)); err == nil {
			return path, nil
		}
	}
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	return "", fmt.Errorf("neither %s nor %[1]s-N is on the path; install LLVM's tools: the package is llvm on most distributions", name)
}

// scanOutput runs argv on stdin, and passes each line of its output to visitLine.
func scanOutput(ctx context.Context, argv []string, stdin io.Reader, visitLine func(line string)) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	const maxLineLength = 1 << 26 // a line of the symbolizer holds every inlined frame
	scanner := bufio.NewScanner(stdout)
	for scanner.Buffer(nil, maxLineLength); scanner.Scan(); {
		visitLine(scanner.Text())
	}
	stdout.Close() // After an error of the scanner, the program must not block on its output.
	if err := errors.Join(scanner.Err(), cmd.Wait()); err != nil {
		return newToolError(argv[0], err, stderr.Bytes())
	}
	return nil
}

// newToolError quotes the messages of a program that has failed with err.
func newToolError(program string, err error, stderr []byte) error {
	if messages := bytes.TrimSpace(stderr); len(messages) > 0 {
		return fmt.Errorf("%s: %s", program, messages)
	}
	return fmt.Errorf("%s: %w", program, err)
}
