package llfile

import "strings"

// CountJoinedAccesses returns the most integer loads and stores that the input's body has between two calls of functions other than
// intrinsics. That of a vector counts as vectorWeight, and so does a float load whose previous float access is a store.
// It only scans the text, which is several times cheaper than parsing.
func (f *Func) CountJoinedAccesses(vectorWeight int) (most int) {
	count, isCall, isAfterFloatStore := 0, false, false
	for l := f.Module.lex(f.braces); l.tok != tokEOF; {
		isStore := l.is("store")
		isAccess := isStore || l.is("load")
		switch {
		case l.is("call") || l.is("invoke"):
			isCall = true
		case isCall && l.tok == tokGlobal:
			if isCall = false; !strings.HasPrefix(l.text(), "@llvm.") {
				count = 0
			}
		case l.tok == '(':
			isCall = false
			l.skipGroup()
			continue
		}
		if l.next(); isAccess && l.tok == '<' {
			count += vectorWeight
		} else if isAccess && (l.is("i8") || l.is("i16") || l.is("i32") || l.is("i64")) {
			count++
		} else if isAccess && (l.is("float") || l.is("double")) {
			if isAfterFloatStore && !isStore {
				count += vectorWeight
			}
			isAfterFloatStore = isStore
		}
		most = max(most, count)
	}
	return most
}
