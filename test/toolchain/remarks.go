package toolchain

import (
	"errors"
	"io"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A LoopRemark is what llopt says that it did with one loop.
type LoopRemark struct {
	Function, Name, Message string
	Pass                    string // "vectorize" or "predicate"
	Transformed             bool
}

var kindList = regexp.MustCompile(`^[^(:]*\(([^)]*)\)`)

// Kinds returns the kinds of loop that the message lists: "sum" and "early exit" for
// "vectorized loop (sum, early exit): VF 16".
func (r LoopRemark) Kinds() []string {
	if match := kindList.FindStringSubmatch(r.Message); match != nil {
		return strings.Split(match[1], ", ")
	}
	return nil
}

// ReadLoopRemarks reads the file of `llopt -remarks-output`, and returns its verdicts on loops.
func ReadLoopRemarks(path string) ([]LoopRemark, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var remarks []LoopRemark
	for decoder := yaml.NewDecoder(file); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return remarks, nil
		} else if err != nil {
			return nil, err
		}
		var fields struct {
			Function string              `yaml:"Function"`
			Name     string              `yaml:"Name"`
			Args     []map[string]string `yaml:"Args"`
		}
		if err := document.Decode(&fields); err != nil {
			return nil, err
		}
		tag := document.Content[0].Tag
		r := LoopRemark{Function: fields.Function, Name: fields.Name, Transformed: tag == "!Passed"}
		for _, arg := range fields.Args {
			r.Message += arg["String"]
			r.Pass += arg["LloptPass"]
		}
		if r.Pass != "" && (r.Transformed || tag == "!Missed") {
			remarks = append(remarks, r)
		}
	}
}
