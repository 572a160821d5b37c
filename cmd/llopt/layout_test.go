package main

import (
	"strings"
	"testing"

	"llopt/test/toolchain"
)

func TestImportsFollowTheLayout(t *testing.T) {
	listing, err := toolchain.Cmd("go", "list", "-deps", "-f", "{{.ImportPath}}{{range .Imports}} {{.}}{{end}}", ".").Output(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			importer := paths[0]
			isHarness := strings.HasPrefix(imported, "llopt/test/") || strings.HasPrefix(imported, "llopt/tools/")
			isOtherPass := strings.HasPrefix(imported, "llopt/pass/") && importer != "llopt/cmd/llopt"
			isArchitecture := strings.HasPrefix(imported, "llopt/internal/target/") && !strings.HasPrefix(importer, "llopt/internal/target")
			if isHarness || isOtherPass || isArchitecture {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}
