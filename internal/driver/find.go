package driver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// clangVariable names the clang to use, in place of a search.
const clangVariable = "LLOPT_CLANG"

// FindClang returns $LLOPT_CLANG, or else clang, or else the newest clang-N on the path.
func FindClang() (string, error) { return findClang(getPlainClangName, findNewestClangName) }

func getPlainClangName() string { return "clang" }

// findClang returns $LLOPT_CLANG, or else the first name that is on the path. A name may take a scan of the path, so each is asked for only if needed.
func findClang(nameGetters ...func() string) (string, error) {
	if name := os.Getenv(clangVariable); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%s: %w", clangVariable, err)
		}
		return path, nil
	}
	for _, getName := range nameGetters {
		if path, err := exec.LookPath(getName()); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no clang or clang-N on the path; install one, or name it in " + clangVariable)
}

// findNewestClangName returns the clang-N on the path with the greatest N, or "".
func findNewestClangName() string {
	name, newest := "", 0
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		for _, entry := range listNames(dir) {
			if suffix, ok := strings.CutPrefix(entry, "clang-"); ok {
				if version, err := strconv.Atoi(suffix); err == nil && version > newest {
					name, newest = entry, version
				}
			}
		}
	}
	return name
}

// listNames is os.ReadDir without its sorting, and without errors: a path often lists directories that do not exist.
func listNames(directory string) []string {
	file, err := os.Open(directory)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(0)
	return names
}

var compilerName = regexp.MustCompile(`(^|-)(clang|clang\+\+|cc|c\+\+|gcc|g\+\+)(-[0-9.]+)?$`)

// IsCompiler reports whether an argument names an installed C or C++ compiler,
// as the first argument of a compiler launcher does.
func IsCompiler(arg string) bool {
	if !compilerName.MatchString(filepath.Base(arg)) || strings.HasPrefix(arg, "-") {
		return false
	}
	_, err := exec.LookPath(arg)
	return err == nil
}

var clangBanner = regexp.MustCompile(`(?m)^(.*)clang version (\d+)`)

// parseClangVersion finds the major version in what clang prints about itself.
// Apple's numbers are not LLVM's, so they count as 0.
func parseClangVersion(banner string) (version int, ok bool) {
	m := clangBanner.FindStringSubmatch(banner)
	if m == nil || strings.HasPrefix(m[1], "Apple") {
		return 0, m != nil
	}
	version, err := strconv.Atoi(m[2])
	return version, err == nil
}

var leadingNumber = regexp.MustCompile(`^\d+`)

// parseLeadingNumber returns the major version in a text such as "14.0.6", or 0.
func parseLeadingNumber(text string) int {
	number, _ := strconv.Atoi(leadingNumber.FindString(text))
	return number
}
