package driver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
)

// ccache keys an object by the command line and the sources, and knows nothing of LLOPT_FLAGS or of
// the clang behind llopt. In its preprocessor mode it also hashes the output of -E, so a digest of both
// goes there. Its direct mode never runs the compiler on a hit, so that must record nothing: the digest
// is the name of a file that does not exist, which makes ccache give that mode up for the compilation.

// isUnderCcache reports whether ccache has started llopt. It sets this variable for its compiler.
func isUnderCcache() bool { return os.Getenv("CCACHE_DISABLE") == "1" }

// skipsPreprocessor matches the settings under which ccache never asks llopt to preprocess.
var skipsPreprocessor = regexp.MustCompile(`(?m)\) (depend_mode = true|prefix_command = .*llopt.*)$`)

// serveCcache answers ccache's run of the preprocessor, and refuses a compilation that it would cache wrongly.
func serveCcache(config *Config, argv []string) (handled bool, err error) {
	ctx := context.Background()
	if !slices.Contains(argv, "-E") {
		if config.EnvironmentFlags == "" {
			return false, nil
		}
		settings, _ := capture(ctx, []string{"ccache", "--show-config"}, nil) // The variable may be the user's own.
		if match := skipsPreprocessor.FindSubmatch(settings); match != nil {
			return true, fmt.Errorf("with %s, ccache cannot see LLOPT_FLAGS; pass each flag as -mllopt FLAG", match[1])
		}
		return false, nil
	}
	if err := runAttached(newCommand(ctx, argv...)); err != nil {
		return true, toExitError(err)
	}
	compiler, err := os.Stat(argv[0])
	identity := argv[0]
	if err == nil {
		identity = fmt.Sprint(compiler.Size(), compiler.ModTime().UnixNano())
	}
	output := os.Stdout
	if path := job(argv).getValue("-o"); path != "" && path != "-" {
		if output, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return true, err
		}
	}
	_, err = fmt.Fprintf(output, "# 1 \"llopt-%x\"\n", sha256.Sum256([]byte(identity+config.EnvironmentFlags)))
	return true, errors.Join(err, output.Close())
}
