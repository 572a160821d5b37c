package fuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"llopt/test/toolchain"
)

// stepTimeout is far more than any step takes, even on a busy machine.
const stepTimeout = 3 * time.Minute

// A defect is what went wrong, and at which stage.
type defect struct {
	stage, what string
	output      string // all that the program wrote
	isTimeout   bool
}

// An attempt runs steps in a directory of its own, and remembers them for a reproducer.
type attempt struct {
	dir     string
	history []toolchain.Command
}

func newAttempt(files map[string]string) (*attempt, error) {
	dir, err := os.MkdirTemp("", "llopt-fuzz-")
	if err != nil {
		return nil, err
	}
	return &attempt{dir: dir}, toolchain.WriteFiles(dir, files)
}

func (a *attempt) discard() { _ = os.RemoveAll(a.dir) } // it is under the system's temporary directory

// run runs steps until one fails, and returns the output of the last.
func (a *attempt) run(ctx context.Context, steps ...step) (output string, failed *defect) {
	for _, s := range steps {
		a.history = append(a.history, s.Command)
		if s.Timeout == 0 {
			s.Timeout = stepTimeout
		}
		var err error
		if output, err = s.In(a.dir).Output(ctx); err != nil {
			return output, &defect{stage: s.stage, what: toolchain.Summary(err), output: err.Error(), isTimeout: toolchain.TimedOut(err)}
		}
	}
	return output, nil
}

func (a *attempt) readRemarks() ([]toolchain.LoopRemark, error) {
	path := filepath.Join(a.dir, "remarks.yaml")
	if files, _ := filepath.Glob(filepath.Join(path, "*")); len(files) > 0 { // llopt cc makes it a directory
		path = files[0]
	}
	remarks, err := toolchain.ReadLoopRemarks(path)
	if errors.Is(err, os.ErrNotExist) { // llopt failed, or this is the control
		return nil, nil
	}
	return remarks, err
}

// save copies the attempt's text files to dir, with a script that repeats it. The script
// takes llopt from $LLOPT or the PATH, since the binary that failed is soon out of date.
func (a *attempt) save(dir, llopt, comment string) error {
	var script strings.Builder
	fmt.Fprintf(&script, "#!/bin/sh\n# %s\nset -ex\ncd \"$(dirname \"$0\")\"\n", comment)
	for _, c := range a.history {
		if c.Args[0] == llopt {
			script.WriteString("env " + toolchain.Cmd(c.Env...).String() + ` "${LLOPT:-llopt}" `)
			c = toolchain.Cmd(c.Args[1:]...)
		}
		fmt.Fprintln(&script, c)
	}
	files := map[string]string{"repro.sh": script.String()}
	entries, err := os.ReadDir(a.dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) != "" && filepath.Ext(name) != ".o" && !entry.IsDir() {
			if files[name], err = toolchain.ReadFile(a.dir, name); err != nil {
				return err
			}
		}
	}
	return toolchain.WriteFiles(dir, files)
}
