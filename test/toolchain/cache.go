package toolchain

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/cache"
	"golang.org/x/sys/cpu"
)

// CacheDir returns the directory for what the tests and benchmarks keep between runs.
func CacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "llopt"), err
}

var openCache = sync.OnceValues(func() (*cache.Cache, error) {
	dir, err := CacheDir()
	if err != nil {
		return nil, err
	}
	dir = filepath.Join(dir, "builds")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	c, err := cache.Open(dir)
	if err != nil {
		return nil, err
	}
	return c, c.Trim()
})

// versions maps a program to the function that asks it, once, for its version.
var versions sync.Map

// Version returns what a program prints for --version.
func Version(program string) (string, error) {
	ask, _ := versions.LoadOrStore(program, sync.OnceValues(func() (string, error) {
		return Cmd(program, "--version").Output(context.Background())
	}))
	return ask.(func() (string, error))()
}

// Make runs a command that writes the file output from the files inputs, all named relative to
// c.Dir. If the same version of the program has done so before, it copies that result instead.
// It is not for llopt, whose version does not follow its source.
func (c Command) Make(ctx context.Context, output string, inputs ...string) error {
	store, err := openCache()
	if err != nil {
		return err
	}
	version, err := Version(c.Args[0])
	if err != nil {
		return err
	}
	key := sha256.New()
	fmt.Fprintf(key, "%q %q %v\n", version, c, cpu.X86) // -march=native depends on the machine
	for _, input := range inputs {
		data, err := os.ReadFile(filepath.Join(c.Dir, input))
		if err != nil {
			return err
		}
		fmt.Fprintf(key, "%x\n", sha256.Sum256(data))
	}
	id, path := cache.ActionID(key.Sum(nil)), filepath.Join(c.Dir, output)
	if data, _, err := store.GetBytes(id); err == nil {
		return os.WriteFile(path, data, 0o644)
	}
	if _, err := c.Output(ctx); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return store.PutBytes(id, data)
}
