package profile

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"llopt/internal/llfile"
	"llopt/internal/remark"
)

// This file has the words that the text and the HTML share.

// describeRecording gives the size of the recording, and its division into scalar and vector code.
func (r *Report) describeRecording() string {
	text := fmt.Sprintf("%d samples of %s", r.sampleCount, r.event)
	if strings.HasPrefix(r.event, "cpu-clock") || strings.HasPrefix(r.event, "task-clock") {
		text += fmt.Sprintf(" in %.2f s", r.weight/1e9)
	}
	return fmt.Sprintf("%s: %s in scalar code, %s in vector code", text, formatShare(r.total[scalarCode]), formatShare(r.total[vectorCode]))
}

func formatShare(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// formatVectorPart gives the part of s that is in vector code, or "-" if most of s was not disassembled.
func (s shares) formatVectorPart() string {
	if s.isMostly(unclassifiedCode) {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", 100*s[vectorCode]/s.getSum())
}

var getCloneSuffixPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\.[a-z0-9_]+)+$`) })

// getName returns the demangled name, with the suffix of a clone.
func (f *function) getName() string {
	suffix := getCloneSuffixPattern().FindString(f.symbol)
	return llfile.Demangle(strings.TrimSuffix(f.symbol, suffix)) + suffix
}

// formatFunction gives the row's function, and also the inlined function if the location does not identify the site.
func (r *row) formatFunction() string {
	f := r.function
	sharesLocation := func(other *site) bool {
		return other.sourceLine == r.site.sourceLine && other.inlinedName != r.site.inlinedName
	}
	if r.site != nil && r.site.inlinedName != "" && f.remarks != nil && slices.ContainsFunc(f.remarks.sites, sharesLocation) {
		return f.getName() + " (" + r.site.inlinedName + ")"
	}
	return f.getName()
}

// getLocation returns the start of a site, the latch of another loop, or the hottest line of other code.
// It is zero without debug information.
func (r *row) getLocation() sourceLine {
	switch {
	case r.site != nil:
		return r.site.sourceLine
	case r.latch.line > 0 || len(r.lineShares) == 0:
		return r.latch
	}
	return r.listHotLines()[0]
}

// listHotLines returns the lines that have samples, the hottest first.
func (r *row) listHotLines() []sourceLine {
	return slices.SortedFunc(maps.Keys(r.lineShares), func(a, b sourceLine) int {
		return cmp.Or(cmp.Compare(r.lineShares[b].getSum(), r.lineShares[a].getSum()), cmp.Compare(a.path, b.path), cmp.Compare(a.line, b.line))
	})
}

// formatLocation gives file:line, or else the name of the object.
func (r *row) formatLocation() string {
	if at := r.getLocation(); at.line > 0 {
		return fmt.Sprintf("%s:%d", shortenPath(at.path), at.line)
	}
	return filepath.Base(r.function.object.path)
}

// shortenPath makes path relative if it is under the working directory.
func shortenPath(path string) string {
	if directory, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(directory, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// getMainRemark returns the remark of the row's site that best explains where its time goes.
func (r *row) getMainRemark() remark.Remark {
	order := []remark.Kind{remark.Analysis, remark.Passed, remark.Missed} // from worst to best
	if r.isMostly(vectorCode) {
		order = []remark.Kind{remark.Missed, remark.Analysis, remark.Passed}
	}
	// Of equal ones the last wins, since an inner loop is reported after its outer loop.
	best := r.site.remarks[0]
	for _, next := range r.site.remarks {
		if cmp.Or(cmp.Compare(slices.Index(order, next.Kind), slices.Index(order, best.Kind)),
			compareBools(best.Name == "InnerLoop", next.Name == "InnerLoop"), compareBools(next.Loop, best.Loop)) >= 0 {
			best = next
		}
	}
	return best
}

// describeOutcome says what llopt or LLVM did, and for scalar code the obstacle and any remedy.
func (r *row) describeOutcome() string {
	f := r.function
	if r.site != nil {
		main := r.getMainRemark()
		switch {
		case r.site.advice != "":
			return main.Message + "; " + r.site.advice
		case strings.HasSuffix(f.symbol, "."+llfile.DefaultSuffix) && main.Version != llfile.DefaultSuffix:
			return "the baseline version ran; in the best version: " + main.Message
		case (main.Name == "Vectorized" || main.IsLeftToLLVM()) && r.isMostly(scalarCode):
			return main.Message + "; but mostly scalar code ran, as it does for a short trip count or a failed run-time check"
		case main.Kind == remark.Missed && r.isMostly(vectorCode):
			return "mostly vector code that is not llopt's; " + main.Message
		}
		return main.Message
	}
	if f.remarks != nil {
		// The pipeline itself says why no pass got the function.
		isLeftAlone := func(about remark.Remark) bool { return about.Kind == remark.Missed && about.Pass == "llopt" }
		if i := slices.IndexFunc(f.remarks.general, isLeftAlone); i >= 0 {
			return f.remarks.general[i].Message
		}
		if f.remarks.hasVersions() && f.symbol == f.remarks.symbol && len(r.lineShares) == 0 {
			return "dispatch to the function's versions"
		}
	}
	switch {
	case r.latch.line > 0:
		return "loop with no remark"
	case len(r.lineShares) > 0 && f.remarks != nil && r.isMostly(vectorCode):
		return "straight-line or unrolled code with no remark; LLVM's SLP vectorizer or intrinsics may have made its vector code"
	case len(r.lineShares) > 0 && r.isMostly(unclassifiedCode):
		return "no remark"
	case len(r.lineShares) > 0:
		return "straight-line or unrolled code"
	case f.object.modTime.IsZero():
		return "not analyzed"
	}
	return "no debug information"
}
