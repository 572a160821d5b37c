package remark

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// ReadYAML reads the output of [WriteYAML], or LLVM's own optimization record, in which Function is the symbol.
// The format has no block, and gives Advice back as Analysis and Skipped as Missed.
func ReadYAML(in io.Reader) (remarks []Remark, err error) {
	for decoder := yaml.NewDecoder(in); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return remarks, nil
		} else if err != nil {
			return nil, err
		}
		r, err := decodeRemark(document.Content[0])
		if err != nil {
			return nil, err
		}
		remarks = append(remarks, r)
	}
}

func decodeRemark(node *yaml.Node) (Remark, error) {
	var fields struct {
		Pass     string                 `yaml:"Pass"`
		Name     string                 `yaml:"Name"`
		Function string                 `yaml:"Function"`
		DebugLoc Position               `yaml:"DebugLoc"`
		Args     []map[string]yaml.Node `yaml:"Args"` // One of LLVM's may have a DebugLoc too.
	}
	// LLVM extends a tag, as in !AnalysisAliasing.
	kind := slices.IndexFunc(yamlTags[:], func(tag string) bool { return strings.HasPrefix(node.Tag, tag) })
	if kind < 0 {
		return Remark{}, fmt.Errorf("line %d: expected a remark, which starts with a tag such as !Passed", node.Line)
	}
	if err := node.Decode(&fields); err != nil {
		return Remark{}, err
	}
	args := map[string]string{}
	for _, arg := range fields.Args {
		for key, value := range arg {
			args[key] = value.Value
		}
	}
	r := Remark{
		Kind: Kind(kind), Pass: fields.Pass, Name: fields.Name, Function: fields.Function, Symbol: args[symbolKey], Version: args[versionKey],
		File: fields.DebugLoc.File, Line: fields.DebugLoc.Line, Column: fields.DebugLoc.Column, Message: args[messageKey],
		Region: Region{
			Path: args[pathKey], Checksum: args[checksumKey], Lines: LineSet(args[linesKey]),
			InlinedName: args[inlinedNameKey], InlinedSymbol: args[inlinedSymbolKey],
		},
	}
	width, isScalable := strings.CutPrefix(args[widthKey], scalablePrefix)
	r.Scalable = isScalable
	r.Width, _ = strconv.Atoi(width) // 0 if absent
	r.Interleave, _ = strconv.Atoi(args[interleaveKey])
	if pass, ok := args[passKey]; ok {
		r.Pass, r.Loop = pass, true
	}
	return r, nil
}
