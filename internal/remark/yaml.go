package remark

import (
	"cmp"
	"io"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// yamlTags are the document tags of https://llvm.org/docs/Remarks.html.
var yamlTags = [...]string{
	Passed:   "!Passed",
	Missed:   "!Missed",
	Analysis: "!Analysis",
	Warning:  "!Failure",
	Advice:   "!Analysis",
	Skipped:  "!Missed",
}

// The keys of a remark's arguments. Those that start with Llopt mean nothing to LLVM's tools.
const (
	widthKey      = "VectorizationFactor"
	interleaveKey = "InterleaveCount"
	messageKey    = "String"
	passKey       = "LloptPass"
	symbolKey     = "LloptSymbol"
	pathKey       = "LloptPath"
	checksumKey   = "LloptChecksum"
	linesKey      = "LloptLines"
	versionKey    = "LloptVersion"

	inlinedNameKey   = "LloptInlinedName"
	inlinedSymbolKey = "LloptInlinedSymbol"
)

const scalablePrefix = "vscale x "

// WriteYAML writes remarks in the format of clang's -fsave-optimization-record.
func WriteYAML(w io.Writer, remarks []Remark) error {
	var out []byte
	for _, r := range remarks {
		doc, err := yaml.Marshal(newDocumentNode(r))
		if err != nil {
			return err
		}
		// LLVM's tools tell the format by the leading "--- ".
		out = append(append(append(out, "--- "...), doc...), "...\n"...)
	}
	_, err := w.Write(out)
	return err
}

func newDocumentNode(r Remark) *yaml.Node {
	pass := r.Pass
	args := []*yaml.Node{newMapping(field{messageKey, newTextNode(r.Message)})}
	if r.Loop {
		// llvm-opt-report and its kin show loops only under LLVM's name for the pass.
		pass = "loop-vectorize"
		args = append(args, newMapping(field{passKey, newTextNode(r.Pass)}))
	}
	if r.Width > 0 {
		width := strconv.Itoa(r.Width)
		if r.Scalable {
			width = scalablePrefix + width
		}
		args = append(args,
			newMapping(field{widthKey, newTextNode(width)}),
			newMapping(field{interleaveKey, newTextNode(strconv.Itoa(max(r.Interleave, 1)))}))
	}
	for _, arg := range [][2]string{
		{symbolKey, r.Symbol}, {pathKey, r.Region.Path}, {checksumKey, r.Region.Checksum}, {linesKey, string(r.Region.Lines)},
		{inlinedNameKey, r.Region.InlinedName}, {inlinedSymbolKey, r.Region.InlinedSymbol}, {versionKey, r.Version},
	} {
		if arg[1] != "" {
			args = append(args, newMapping(field{arg[0], newTextNode(arg[1])}))
		}
	}
	if r.IsFallback { // llvm-opt-report keeps one verdict for each position in a function.
		r.Function += "." + r.Version
	}
	// LLVM's parser refuses a remark whose pass, name or function is empty.
	fields := []field{{"Pass", newTextNode(cmp.Or(pass, "llopt"))}, {"Name", newTextNode(cmp.Or(r.Name, "Remark"))}}
	if r.HasLocation() {
		loc := newMapping(field{"File", newTextNode(r.File)}, field{"Line", newNumberNode(r.Line)}, field{"Column", newNumberNode(r.Column)})
		loc.Style = yaml.FlowStyle
		fields = append(fields, field{"DebugLoc", loc})
	}
	doc := newMapping(append(fields,
		field{"Function", newTextNode(cmp.Or(r.Function, "<module>"))},
		field{"Args", &yaml.Node{Kind: yaml.SequenceNode, Content: args}})...)
	doc.Tag = yamlTags[r.Kind]
	return doc
}

type field struct {
	key   string
	value *yaml.Node
}

func newMapping(fields ...field) *yaml.Node {
	m := &yaml.Node{Kind: yaml.MappingNode}
	for _, f := range fields {
		m.Content = append(m.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: f.key}, f.value)
	}
	return m
}

// newTextNode asks for single quotes, the only kind that LLVM's parser takes off.
func newTextNode(s string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.SingleQuotedStyle, Value: Printable(s)}
}

func newNumberNode(n int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(n)}
}
