package main

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFileIsCurrent(t *testing.T) {
	expected, err := generateSource()
	if err != nil {
		t.Fatal(err)
	}
	actual, err := os.ReadFile("../../internal/vecmath/coefficients.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(actual, expected) {
		t.Error("internal/vecmath/coefficients.go differs from the generator's output; run go generate ./internal/vecmath")
	}
}
