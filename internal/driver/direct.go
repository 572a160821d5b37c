package driver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Nearly every command of a build compiles one source to one object. Such a command runs as
// it is, with flags that dump the IR, which saves the process that would list its jobs. A file
// that llopt does not change thus costs one run of clang.

var sourceName = regexp.MustCompile(`\.(c|cc|cp|cpp|cxx|c\+\+|C|i|ii)$`)

// driverValueFlags are the common flags whose value is the next word. Any other word
// without a dash counts as an input, which at worst sends a command through runJobs.
var driverValueFlags = []string{
	"-o", "-MF", "-MT", "-MQ", "-I", "-D", "-U", "-include", "-isystem", "-iquote", "-idirafter", "-isysroot", "-target", "-Xclang", "-mllvm",
}

// indirectFlags start the flags that add jobs, or make the driver show its command line.
var indirectFlags = []string{
	"-###", "-v", "-MJ", "-gen-", "-save-temps", "--save-temps", "-fno-integrated", "-no-integrated", "-frecord-", "-grecord-", "-x", "--", "@",
}

// compilesOneSource reports whether a driver command has -c and exactly one input, a source file.
func compilesOneSource(argv []string) bool {
	var inputs []string
	for i := 1; i < len(argv); i++ {
		switch word := argv[i]; {
		case slices.Contains(driverValueFlags, word):
			i++
		case strings.HasPrefix(word, "--") && strings.Contains(word, "=") && !strings.HasPrefix(word, "--save"):
		case hasAnyPrefix(indirectFlags...)(word):
			return false
		case word == "-" || !strings.HasPrefix(word, "-"):
			inputs = append(inputs, word)
		}
	}
	return slices.Contains(argv, "-c") && len(inputs) == 1 && sourceName.MatchString(inputs[0])
}

// runDirectly runs a command that compiles one source. If handled is false, it has left no
// output, and the command needs runJobs.
func (b *build) runDirectly(ctx context.Context) (handled bool, err error) {
	if !compilesOneSource(b.argv) {
		return false, nil
	}
	var flags []string
	if b.NeedsRemarks {
		flags = []string{"-fno-discard-value-names", keepLocationsFlag}
	}
	// With these variables the driver logs each job before it runs it.
	logPath := filepath.Join(b.directory, "jobs")
	first := b.startDumping(ctx, func(dumpFlags []string) []string { return b.getDriverCommand(append(flags, dumpFlags...)...) },
		nil, "CC_PRINT_OPTIONS=1", "CC_PRINT_OPTIONS_FILE="+logPath, "TMPDIR="+b.directory)
	defer first.cancel()
	hasIR := first.waitFor(BeforeInlining) != ""
	text, _ := os.ReadFile(logPath) // Without a log there are no jobs.
	jobs := parseListing(strings.ReplaceAll(string(text), "[Logging clang options]", "\n")).jobs
	if len(jobs) != 1 || !jobs[0].isFrontEnd() || strings.HasPrefix(jobs[0].getValue("-o"), b.directory) ||
		jobs[0].findFlag(recordingFlags...) != "" {
		return false, nil // Not clang, or a configuration file has added to the command.
	}
	j := jobs[0].withoutDumpFlags()
	if !hasIR && strings.Contains(string(first.finish().stderr), "Unknown command line argument") {
		return false, nil // This clang cannot dump to a directory.
	}
	b.version = parseLeadingNumber(filepath.Base(j.getValue("-resource-dir")))
	if !j.generatesCode() || j.getSkipReason() != "" {
		if err := b.reportSkippedJob(j); err != nil {
			return true, err
		}
		err = b.accept(first.finish())
	} else {
		err = b.compile(ctx, j, first)
	}
	if exit, ok := errors.AsType[sourceError](err); ok {
		return true, ExitError{exit.Code}
	}
	return true, err
}
