package driver

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// linkerName is the name under which rustc runs llopt as its linker.
const linkerName = "llopt-link"

// IsLinker reports whether llopt was started by the given name as rustc's linker.
func IsLinker(argv0 string) bool { return filepath.Base(argv0) == linkerName }

// Link turns the bitcode on rustc's link line into machine code, and then
// becomes the real linker.
func Link(config *Config, argv []string) error {
	c, dir := &crate{}, filepath.Dir(argv[0])
	if err := c.load(dir); err != nil {
		return err
	}
	args, respond := argv[1:], false
	// When a command is too long, rustc passes a file with one escaped argument on each line.
	if len(args) == 1 && strings.HasPrefix(args[0], "@") {
		text, err := os.ReadFile(args[0][1:])
		if err != nil {
			return err
		}
		args, respond = strings.Split(string(text), "\n"), true
	}
	// These are for the LTO plugin, which has nothing left to do.
	args = slices.DeleteFunc(args, hasAnyPrefix("-Wl,-plugin-opt", "-plugin-opt"))

	for _, path := range args {
		if !strings.HasSuffix(path, objectSuffix) {
			continue
		}
		if respond {
			path = strings.NewReplacer(`\\`, `\`, `\ `, ` `).Replace(path)
		}
		if err := c.convertObject(context.Background(), config, path); err != nil {
			return err
		}
	}
	if err := c.save(dir); err != nil {
		return err
	}
	if respond {
		file := filepath.Join(dir, "arguments")
		if err := os.WriteFile(file, []byte(strings.Join(args, "\n")), 0o600); err != nil {
			return err
		}
		args = []string{"@" + file}
	}
	return execProgram(append([]string{c.Linker}, args...))
}
