package driver

import (
	"path/filepath"
	"slices"
	"strings"

	"llopt/internal/target"
)

// rustcArgs holds the values of each option on a rustc command line. A codegen
// option goes by its own name: -C opt-level=3 gives "opt-level".
type rustcArgs map[string][]string

func parseRustcArgs(args []string) rustcArgs {
	parsed := rustcArgs{}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch {
		case len(args[i]) > 2 && (strings.HasPrefix(name, "-C") || strings.HasPrefix(name, "-Z")):
			name, value = args[i][:2], args[i][2:]
		case !joined && slices.Contains(rustcValueFlags, name) && i+1 < len(args):
			i++
			value = args[i]
		}
		if name == "-C" || name == "-Z" || name == "--codegen" {
			name, value, _ = strings.Cut(value, "=")
			name = strings.ReplaceAll(name, "_", "-")
		}
		parsed[name] = append(parsed[name], value)
	}
	return parsed
}

// rustcValueFlags are the flags that the driver reads and whose value may be the next word.
var rustcValueFlags = []string{"-C", "-Z", "--codegen", "--crate-name", "--crate-type", "--emit", "--out-dir", "--target"}

func (a rustcArgs) has(name string) bool { return a[name] != nil }

// getLast returns the value that counts, or "".
func (a rustcArgs) getLast(name string) string {
	if values := a[name]; values != nil {
		return values[len(values)-1]
	}
	return ""
}

// list returns all values of an option that takes a list with commas.
func (a rustcArgs) list(name string) []string { return strings.Split(strings.Join(a[name], ","), ",") }

// on reports whether a yes-or-no option is given and not turned off.
func (a rustcArgs) on(name string) bool {
	return a.has(name) && !slices.Contains([]string{"n", "no", "off", "false"}, a.getLast(name))
}

// archives returns the libraries that rustc will write with objects inside.
func (a rustcArgs) archives() []string {
	base := filepath.Join(a.getLast("--out-dir"), "lib"+a.getLast("--crate-name")+a.getLast("extra-filename"))
	var paths []string
	for _, kind := range a.list("--crate-type") {
		switch kind {
		case "lib", "rlib":
			paths = append(paths, base+".rlib")
		case "staticlib":
			paths = append(paths, base+".a")
		}
	}
	return paths
}

// generatesCode reports whether cargo asks for machine code or bitcode. It does not for cargo check.
func (a rustcArgs) generatesCode() bool {
	return slices.Contains(a.list("--emit"), "link") && a.has("--out-dir") && !a.has("--print")
}

// embedsBitcode reports whether the crate's objects must carry its bitcode too. Cargo asks for that
// when a library is both linked as it is and read by LTO, as under crate-type = ["cdylib", "rlib"].
func (a rustcArgs) embedsBitcode() bool {
	return !a.on("lto") && (!a.has("embed-bitcode") || a.on("embed-bitcode"))
}

// ownBackEndOptions change rustc's pipeline or back end in ways that clang would not follow.
var ownBackEndOptions = []string{
	"llvm-args", "passes", "no-prepopulate-passes", "no-vectorize-loops", "linker-flavor",
	"profile-generate", "profile-use", "instrument-coverage", "sanitizer", "codegen-backend", "soft-float",
}

func (a rustcArgs) isDebugBuild() bool {
	return a.getLast("opt-level") == "" || a.getLast("opt-level") == "0"
}

// getSkipReason says why rustc must compile a crate for triple by itself; "" if it need not.
func (a rustcArgs) getSkipReason(triple string) string {
	isLinux := strings.Contains(triple, "-linux-")
	switch level := a.getLast("opt-level"); {
	case a.isDebugBuild():
		return "it is a debug build (opt-level 0); add --release"
	case a.on("linker-plugin-lto"):
		return "it stops at bitcode for LTO; llopt vectorizes its code in the program that links it"
	case level == "1" || level == "z":
		return "opt-level " + level + " turns vectorization off"
	case target.ArchOf(triple) == target.Unknown || !isLinux && !strings.HasSuffix(triple, "-apple-darwin"):
		return "llopt cargo does not build for " + triple
	case isLinux && a.on("split-debuginfo"):
		return "split-debuginfo needs rustc's own back end"
	case a.has("linker") && !compilerName.MatchString(filepath.Base(a.getLast("linker"))):
		return "the linker is not a C compiler"
	case slices.ContainsFunc(a.list("--emit"), hasAnyPrefix("asm", "obj", "llvm-")):
		return "--emit asks for rustc's own code"
	}
	if i := slices.IndexFunc(ownBackEndOptions, a.has); i >= 0 {
		return ownBackEndOptions[i] + " needs rustc's own back end"
	}
	return ""
}
