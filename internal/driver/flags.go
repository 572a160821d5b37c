package driver

import (
	"regexp"
	"slices"
	"strings"
)

// This file has what llopt knows of the flags of clang -cc1.

// isCodeAction reports whether a flag is an action that runs the optimizer.
func isCodeAction(flag string) bool {
	return slices.Contains([]string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}, flag)
}

var languages = []string{
	"c", "c++", "objective-c", "objective-c++", "ir",
	"cpp-output", "c++-cpp-output", "objective-c-cpp-output", "objective-c++-cpp-output",
}

// wholePipelineFlags start the flags under which LLVM's pipeline cannot be resumed:
// they add passes at its start, which would run twice, or replace it.
var wholePipelineFlags = []string{
	"-fprofile-instrument=", "-fprofile-sample-use", "-fpseudo-probe-for-profiling", "-fmemory-profile",
	"-coverage-data-file", "-coverage-notes-file", "-ftest-coverage", "-fprofile-arcs",
	"-fpass-plugin", "-fembed-bitcode", "-ffat-lto-objects", "-fthinlto-index", "-funified-lto",
	"-fopenmp-is-", "-fopenmp-targets", "--offload-targets", "-fsycl", "-disable-llvm-passes", "-disable-llvm-optzns",
	"-print-before", "-print-after", "-ir-dump-directory", "-opt-bisect", "-opt-disable", "-filter-print-funcs",
}

// sourceOnlyFlag matches the flags that configure LLVM through the language options, which clang
// ignores when its input is IR. See initTargetOptions and addSanitizers in clang's BackendUtil.cpp.
var sourceOnlyFlag = regexp.MustCompile(`^(-mthread-model|-exception-model=sjlj|-fobjc-arc|-falloc-token.*|-fsanitize=.*\b(dataflow|alloc-token)\b.*)$`)

// reportFlags start the flags that make clang report on its own work. Only its own run can do that.
var reportFlags = []string{"-R", "-ftime-trace", "-ftime-report", "-stats-file", "-fdebug-pass-manager", "-print-stats"}

// reportValueFlags are the same, with their value in the next word.
var reportValueFlags = []string{"-opt-record-file", "-opt-record-format", "-opt-record-passes", "-serialize-diagnostic-file"}

// recordingFlags have the driver's command line as their value.
var recordingFlags = []string{"-record-command-line", "-dwarf-debug-flags"}

const (
	// profileFlags match a profile against the front end's code, so a resumed pipeline must not get them.
	profileFlags = "-fprofile-instrument-use"
	// keepLocationsFlag matches no pass, but keeps source positions in the IR without adding debug sections.
	keepLocationsFlag = "-Rpass-analysis=^$"
)

// generatesCode reports whether j compiles a source with the optimizer's help.
func (j job) generatesCode() bool { return j.isFrontEnd() && slices.ContainsFunc(j, isCodeAction) }

// getLevel returns the last -O flag.
func (j job) getLevel() string {
	for _, flag := range slices.Backward(j) {
		if strings.HasPrefix(flag, "-O") {
			return flag
		}
	}
	return "-O0"
}

// getSkipReason says why clang must compile j by itself; "" if it need not.
func (j job) getSkipReason() string {
	if level := j.getLevel(); level == "-O0" || level == "-Og" {
		return "it is a debug build (" + level + "); add -O2"
	}
	if !slices.Contains(languages, j.language()) {
		return "llopt does not compile the language " + j.language()
	}
	if flag := j.findFlag(wholePipelineFlags...); flag != "" {
		return flag + " needs clang's pipeline in one piece"
	}
	if i := slices.IndexFunc(j, sourceOnlyFlag.MatchString); i >= 0 && (j[i] != "-mthread-model" || j[i+1] != "posix") {
		return "clang ignores " + j[i] + " when it compiles IR"
	}
	return ""
}

func (j job) llvmVectorizes() bool { return slices.Contains(j, "-vectorize-loops") }

// hasReports reports whether the user has asked for clang's own reports on j.
func (j job) hasReports() bool {
	return j.drop(func(flag string) bool { return flag == keepLocationsFlag }).findFlag(slices.Concat(reportFlags, reportValueFlags)...) != ""
}

func (j job) withoutReports() job {
	for _, flag := range reportValueFlags {
		j = j.withoutPair(flag)
	}
	return j.drop(func(flag string) bool {
		return flag != keepLocationsFlag && (flag == "-v" || hasAnyPrefix(reportFlags...)(flag))
	})
}

// withRemarkFlags makes j keep the names of variables and the source positions that remarks show.
func (b *build) withRemarkFlags(j job) job {
	if !b.NeedsRemarks {
		return j
	}
	return slices.Insert(j.without("-discard-value-names"), 2, keepLocationsFlag) // ahead of the user's -R flags, which win
}

var floatArithmetic = regexp.MustCompile(`= f(?:add|sub|mul) (?:[a-z]+ )*`)

// losesContraction reports whether the module has float arithmetic that only -ffp-contract=fast lets
// the back end fuse. Clang ignores that flag on IR, where each instruction's own flag decides.
func (j job) losesContraction(ir []byte) bool {
	return slices.Contains(j, "-ffp-contract=fast") && slices.ContainsFunc(floatArithmetic.FindAll(ir, -1), func(text []byte) bool {
		return !strings.Contains(string(text), " contract ") && !strings.Contains(string(text), " fast ")
	})
}

// getResumeFlags returns the LLVM options that make a clang of the given major version skip the
// inliner and the simplification passes that it drives. An older clang repeats them, which only takes longer.
func getResumeFlags(version int) []string {
	if version < 22 {
		return nil
	}
	// LLVM 22 files ModuleInlinerWrapperPass under the second name. An unknown name does no harm.
	flags := []string{"-mllvm", "-opt-disable=inliner-wrapper,inliner-ml-advisor-release"}
	if version >= 23 {
		flags = append(flags, "-mllvm", "-opt-bisect-verbose=false")
	}
	return flags
}
