package toolchain

import (
	"debug/elf"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// LLVM is a major version of LLVM.
type LLVM int

// Latest is the version that is used where none is named.
const Latest LLVM = 22

// Versions lists the versions whose IR llopt is tested on.
var Versions = []LLVM{14, 16, 19, Latest}

// Tool returns Debian's name for one of this version's programs. A version that Debian
// lacks is on the path, or else where scripts/setup has installed it from conda-forge.
func (v LLVM) Tool(name string) string {
	program := fmt.Sprintf("%s-%d", name, v)
	if _, err := exec.LookPath(program); err != nil && !v.HasTools() {
		return GetCondaProgram(fmt.Sprint("clang", v), program)
	}
	return program
}

// HasTools reports whether the version comes with llc and opt, and not only with clang.
func (v LLVM) HasTools() bool { return v <= Latest }

// GetCondaProgram returns the path of a program in an environment that scripts/setup creates.
func GetCondaProgram(environment, program string) string {
	directory, _ := CacheDir() // Without one, the path does not exist.
	return filepath.Join(directory, "conda", environment, "bin", program)
}

// UnknownIntrinsic returns the name of an llvm.* function that an object file calls, or "".
// llc takes an intrinsic that it does not know for an external function, and says nothing.
func UnknownIntrinsic(object string) (string, error) {
	file, err := elf.Open(object)
	if err != nil {
		return "", err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF && strings.HasPrefix(symbol.Name, "llvm.") {
			return symbol.Name, nil
		}
	}
	return "", err
}
