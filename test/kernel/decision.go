package kernel

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"llopt/test/toolchain"
)

// decisionTargets gives llopt's flags for each target of a `// decision:` line.
var decisionTargets = [][2]string{
	{"sse2", "-mcpu=x86-64"}, {"avx2", "-mcpu=x86-64-v3"}, {"avx512", "-mcpu=znver4"},
	{"neon", "-mtriple=aarch64-linux-gnu"}, {"sve", "-mtriple=aarch64-linux-gnu -mattr=+sve"},
}

// Decide returns the name of the kernel's remark on each target, as in "sse2 neon NeedsMask; avx2 avx512 sve Vectorized".
// Of several remarks it takes Vectorized, or else the last.
func (c *Config) Decide(ctx context.Context, k *Kernel, dir string) (string, error) {
	p := &Program{Kernel: k, Config: c, Dir: dir}
	if err := toolchain.WriteFiles(dir, map[string]string{p.getFileName(): p.Source}); err != nil {
		return "", err
	}
	if err := p.emitIR(ctx, "plain.ll"); err != nil {
		return "", err
	}
	var names []string
	targets := map[string]string{}
	for _, target := range decisionTargets {
		llopt := p.cmd(c.Llopt, "plain.ll", "-o", "llopt.ll", "-passes=vectorize", "-remarks-output=remarks.yaml").With(strings.Fields(target[1])...)
		if _, err := llopt.With(p.lloptFlags()...).Setenv(toolchain.Strict).Output(ctx); err != nil {
			return "", err
		}
		remarks, err := toolchain.ReadLoopRemarks(filepath.Join(dir, "remarks.yaml"))
		if err != nil {
			return "", err
		}
		name := "None"
		for _, r := range remarks {
			if name != "Vectorized" {
				name = r.Name
			}
		}
		if targets[name] += target[0] + " "; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = targets[name] + name
	}
	return strings.Join(names, "; "), nil
}
