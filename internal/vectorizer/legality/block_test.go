package legality_test

import (
	"fmt"
	"slices"
	"testing"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/test/looptest"
)

// eachElement is a block of 3 rows of 4 elements, as straight-line code.
const eachElement = `_Pragma("unroll") for (long y = 0; y < 3; y++) _Pragma("unroll") for (long x = 0; x < 4; x++) `

type analyzedBlock struct {
	*legality.BlockResult
	g   *expr.Graph
	err error
}

func analyzeBlocks(t *testing.T, bodies ...string) (blocks []analyzedBlock) {
	t.Helper()
	for i, f := range looptest.CompileFunctions(t, bodies...) {
		entry := f.CFG.RPO()[0]
		block, count, err := f.ConvertInstructions(entry, entry.Insts)
		if err != nil || count != len(entry.Insts) || len(block.Stores) == 0 {
			t.Fatalf("%s: converted %d of %d instructions (%v)", bodies[i], count, len(entry.Insts), err)
		}
		r, err := legality.AnalyzeBlock(block, f.Alias)
		blocks = append(blocks, analyzedBlock{r, block.Graph, err})
	}
	return blocks
}

// isSafe evaluates the condition for the parameter a at distance bytes after b, and for the parameter n.
func (b analyzedBlock) isSafe(distance, n int64) bool {
	values := map[*expr.Node]*expr.Node{}
	for _, pointer := range expr.Find(expr.PtrToInt, b.Condition) {
		values[pointer] = b.g.Index(map[string]int64{"%0": 1<<20 + distance, "%1": 1 << 20}[pointer.Args[0].Value.Ident()])
	}
	for _, parameter := range expr.Find(expr.LiveIn, b.Condition) {
		if parameter.Type == expr.I64 {
			values[parameter] = b.g.Index(n)
		}
	}
	return b.g.Replacer(values)(b.Condition).IsTrue()
}

func TestAnalyzeBlock(t *testing.T) {
	cases := [][2]string{
		{eachElement + "out[4 * y + x] = a[y * n + x]", "0 checks"},
		{eachElement + "a[4 * y + x] = b[4 * y + x] + 1", "1 checks"},
		{eachElement + "a[y * n + x] += 1", "1 checks"},
		{eachElement + "a[y * n + x] = b[y * n + x] + 1", "2 checks"},
		{eachElement + "a[4 * y + x] = b[out[4 * y + x] & 63]", "1 checks"},
		{eachElement + "a[4 * y + x] = b[out[4 * y + x] ^ k]", "MayOverlap"},
		{eachElement + "out[a[4 * y + x] & 63] = x", "Dependence"},
	}
	var bodies []string
	for _, c := range cases {
		bodies = append(bodies, c[0])
	}
	for i, b := range analyzeBlocks(t, bodies...) {
		actual := remark.GetName(b.err)
		if b.err == nil {
			actual = fmt.Sprintf("%d checks", b.CheckCount)
		}
		if actual != cases[i][1] {
			t.Errorf("%s: got %q, expected %q", cases[i][0], actual, cases[i][1])
		}
	}
}

// The condition must fail wherever the order of the accesses matters, and hold for separate arrays with distinct rows.
func TestBlockConditionAgainstSimulation(t *testing.T) {
	blocks := analyzeBlocks(t, eachElement+"a[y * n + x] = b[y * n + x] + 1", eachElement+"a[y * n + x] = b[y * n + 3 - x] + 1")
	for i, b := range blocks {
		isMirrored := i == 1
		for n := int64(-9); n <= 9; n++ {
			for distance := int64(-30); distance <= 30; distance++ { // in elements
				var stored []int64
				isOrdered := false
				for element := range int64(12) {
					row, column := element/4*n, element%4
					load, store := row+column, distance+row+column
					if isMirrored {
						load = row + 3 - column
					}
					isOrdered, stored = isOrdered || slices.Contains(stored, load) || slices.Contains(stored, store), append(stored, store)
				}
				magnitude := max(n, -n)
				mustHold := magnitude >= 4 && (max(distance, -distance) >= 2*magnitude+4 || distance == 0 && !isMirrored)
				if isSafe := b.isSafe(4*distance, n); isSafe && isOrdered || !isSafe && mustHold {
					t.Errorf("block %d with a %d elements after b and stride %d: the condition gives %v", i, distance, n, isSafe)
				}
			}
		}
	}
}
