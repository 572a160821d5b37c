package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"

	"llopt/test/toolchain"
)

// A cache is the directory that holds apt's lists, sources, inputs, compiler wrappers and builds.
type cache struct {
	directory    string
	isAptUpdated bool
}

func openCache(directory string) (*cache, error) {
	if directory == "" {
		parent, err := toolchain.CacheDir()
		if err != nil {
			return nil, err
		}
		directory = filepath.Join(parent, "programs")
	}
	directory, err := filepath.Abs(directory)
	if err != nil {
		return nil, err
	}
	if shellquote.Join(directory) != directory {
		return nil, fmt.Errorf("the cache directory %q needs quoting, which the packages' makefiles lack; choose another with --cache", directory)
	}
	return &cache{directory: directory}, os.MkdirAll(directory, 0o755)
}

func (c *cache) getPath(elements ...string) string {
	return filepath.Join(c.directory, filepath.Join(elements...))
}

// fetchSource returns the directory of an unpacked and patched source package.
func (c *cache) fetchSource(ctx context.Context, packageName string) (string, error) {
	directory := c.getPath("sources", packageName)
	err := createOnce(directory, func(temporary string) error {
		if err := c.updateApt(ctx); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "bench: fetching", packageName)
		return toolchain.RunAll(ctx, c.newAptCommand("source", "--only-source", packageName).In(temporary))
	})
	if err != nil {
		return "", err
	}
	matches, _ := filepath.Glob(filepath.Join(directory, "*", "debian"))
	if len(matches) != 1 {
		return "", fmt.Errorf("%s holds %d source trees, expected 1", directory, len(matches))
	}
	return filepath.Dir(matches[0]), nil
}

// createOnce has fill write a directory unless it exists. An interrupted run leaves none that looks complete.
func createOnce(directory string, fill func(temporary string) error) error {
	if _, err := os.Stat(directory); err == nil {
		return nil
	}
	temporary := directory + ".partial"
	if err := os.RemoveAll(temporary); err != nil {
		return err
	}
	if err := os.MkdirAll(temporary, 0o755); err != nil {
		return err
	}
	if err := fill(temporary); err != nil {
		return err
	}
	return os.Rename(temporary, directory)
}

// newAptCommand keeps the user's proxies and keys. Its lists are private, so it needs no root and changes nothing in the system.
func (c *cache) newAptCommand(args ...string) toolchain.Command {
	return toolchain.Cmd("apt-get", "-qq", "-oDir::Etc::SourceList="+os.DevNull, "-oDir::Etc::SourceParts="+c.getPath("apt", "sources"),
		"-oDir::State::Lists="+c.getPath("apt", "lists"), "-oDir::Cache="+c.getPath("apt")).With(args...)
}

// updateApt fetches the source indexes of the user's repositories, once in a run.
func (c *cache) updateApt(ctx context.Context) error {
	if c.isAptUpdated {
		return nil
	}
	files, err := readAptSources(ctx)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(c.getPath("apt", "sources")); err != nil {
		return err
	}
	if err := toolchain.WriteFiles(c.getPath("apt", "sources"), files); err != nil {
		return err
	}
	if err := os.MkdirAll(c.getPath("apt", "lists", "partial"), 0o755); err != nil {
		return err
	}
	// A third party's repository may have no sources. If Debian's has failed, so will the download.
	if _, err := c.newAptCommand("update").Output(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "bench: warning:", err)
	}
	c.isAptUpdated = true
	return ctx.Err()
}

// readAptSources returns the user's lists of repositories by file name, converted to lists of sources.
func readAptSources(ctx context.Context) (map[string]string, error) {
	output, err := toolchain.Cmd("bash", "-ec", `eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
		for path in "$list" "$parts"*.list "$parts"*.sources; do [[ ! -f $path ]] || echo "$path"; done`).Output(ctx)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for line := range strings.Lines(output) {
		path := strings.TrimSuffix(line, "\n")
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[fmt.Sprintf("%d-%s", len(files), filepath.Base(path))] = convertToSourceEntries(string(text))
	}
	return files, nil
}

var (
	oneLineType = regexp.MustCompile(`(?m)^[ \t]*deb[ \t]`)
	deb822Types = regexp.MustCompile(`(?mi)^Types:.*$`)
)

// convertToSourceEntries handles both formats of sources.list(5).
func convertToSourceEntries(text string) string {
	return deb822Types.ReplaceAllString(oneLineType.ReplaceAllString(text, "deb-src "), "Types: deb-src")
}

// generateInputs writes the images, video and audio of generate_inputs.c, and a text made of C sources.
func (c *cache) generateInputs(ctx context.Context, recipeDirectory string) error {
	return createOnce(c.getPath("inputs"), func(temporary string) error {
		jpeg, err := c.fetchSource(ctx, "libjpeg-turbo")
		if err != nil {
			return err
		}
		webp, err := c.fetchSource(ctx, "libwebp")
		if err != nil {
			return err
		}
		return toolchain.RunAll(ctx,
			toolchain.Cmd(toolchain.Latest.Tool("clang"), "-O2", filepath.Join(recipeDirectory, "generate_inputs.c"), "-lm", "-o", "generate").In(temporary),
			toolchain.Cmd(filepath.Join(temporary, "generate"), filepath.Join(jpeg, "testimages", "testorig.ppm")).In(temporary),
			toolchain.Cmd("bash", "-eo", "pipefail", "-c", `find "$@" -name '*.[ch]' | LC_ALL=C sort | xargs cat >text.txt`, "bash", jpeg, webp).In(temporary))
	})
}

// getWrapperPaths returns a variant's $CC, $CXX and $CARGO. Build systems tell the kind of a compiler from its name.
func (c *cache) getWrapperPaths(v variant) (cc, cxx, cargo string) {
	cc, cxx = "clang", "clang++"
	if v == gccVariant {
		cc, cxx = "gcc", "g++"
	}
	directory := c.getPath("bin", string(v))
	return filepath.Join(directory, cc), filepath.Join(directory, cxx), filepath.Join(directory, "cargo")
}

// writeCompilerWrappers gives each compiler a path that stays the same, so that a new llopt needs no new configuration.
func (c *cache) writeCompilerWrappers(compilers map[variant]compiler) error {
	for v, commands := range compilers {
		cc, cxx, cargo := c.getWrapperPaths(v)
		if err := os.MkdirAll(filepath.Dir(cc), 0o755); err != nil {
			return err
		}
		for path, command := range map[string][]string{cc: commands.cc, cxx: commands.cxx, cargo: commands.cargo} {
			if command == nil {
				continue
			}
			if err := os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec %s \"$@\"\n", shellquote.Join(command...)), 0o755); err != nil {
				return err
			}
		}
	}
	return nil
}
