package main

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/urfave/cli/v2"
)

func TestManualListsTheRealFlags(t *testing.T) {
	checkDocumentedFlags(t, "../../docs/command-line.md", listAllFlags())
	checkDocumentedFlags(t, "../../docs/profile.md", listProfileFlags())
}

func checkDocumentedFlags(t *testing.T, path string, flags []cli.Flag) {
	t.Helper()
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var documented, defined []string
	for _, cell := range regexp.MustCompile("(?m)^\\| `-.*?` \\| ").FindAll(manual, -1) {
		for _, match := range regexp.MustCompile("`-([\\w-]+)").FindAllSubmatch(cell, -1) {
			documented = append(documented, string(match[1]))
		}
	}
	for _, flag := range flags {
		defined = append(defined, flag.Names()[0])
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(defined)), slices.Sorted(slices.Values(documented))); diff != "" {
		t.Errorf("%s (-defined +documented):\n%s", path, diff)
	}
}
