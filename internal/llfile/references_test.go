package llfile_test

import (
	"testing"

	"llopt/internal/llfile"
)

func TestRemoveOrphansKeepsTheCalleesOfVersions(t *testing.T) {
	for _, hasVersion := range []bool{false, true} {
		m := read(t, "define internal void @g() {\n  ret void\n}\ndefine void @f() {\n  call void @g()\n  ret void\n}\n")
		f := open(t, m)
		if hasVersion {
			f.SetDispatch(&llfile.Dispatch{Word: "word", Detector: "detect", Versions: []llfile.Version{{Func: f.NewCopy(), Suffix: "avx2", Bit: 2}}})
		}
		f.ir.Blocks[0].Insts = nil
		f.MarkChanged()
		m.RemoveOrphans()
		expect(t, written(t, m), map[bool]string{false: "not @g", true: "define internal void @g"}[hasVersion])
	}
}
