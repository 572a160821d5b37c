package profile

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"llopt/internal/remark"
)

// This file finds what makes a report incomplete or wrong.

// checkDebugInformation warns of each of the user's objects that has much time and few source lines.
func (r *Report) checkDebugInformation(objects []*object) {
	const minMissingShare = 0.05
	for _, o := range objects {
		weightWithoutLines := 0.0
		for _, s := range o.samples {
			if s.frames == nil {
				weightWithoutLines += s.weight
			}
		}
		if !o.modTime.IsZero() && !o.isSystemLibrary() && weightWithoutLines > max(o.weight/2, minMissingShare*r.weight) {
			r.addWarning("%s has no debug information for most of its time, so it is ranked by function; compile with -g or -gline-tables-only "+
				"and do not strip it, or for Cargo set CARGO_PROFILE_RELEASE_DEBUG=line-tables-only", shortenPath(o.path))
		}
	}
}

// checkRemarks warns if the remarks at remarksPath are missing, or are not those of the code that ran.
func (r *Report) checkRemarks(remarksPath string) {
	if remarksPath == "" {
		r.addWarning("without remarks, the report cannot say why a loop is scalar; %s, and pass that directory as -remarks-input", getRebuildAdvice("remarks"))
		return
	}
	// An object that cannot be read has its own warning, and perhaps no symbols.
	if !slices.ContainsFunc(r.rows, func(row *row) bool {
		return row.site != nil || row.function.remarks != nil || row.function.object.readErr != nil
	}) {
		r.addWarning("no remark in %s is about a function that ran; %s", remarksPath, getRebuildAdvice(remarksPath))
		return
	}
	var evidence []string
	isChecked := map[sourceVersion]bool{}
	for _, row := range r.rows {
		if row.site == nil {
			continue
		}
		finding := row.findMismatch()
		if version := (sourceVersion{row.site.path, row.site.remarks[0].Region.Checksum, row.site.file}); !isChecked[version] {
			if isChecked[version] = true; version.isOutdated() {
				finding = shortenPath(version.path) + " has changed since they were written"
			}
		}
		if finding != "" && !slices.Contains(evidence, finding) {
			evidence = append(evidence, finding)
		}
	}
	const maxFindingCount = 3
	if len(evidence) > 0 {
		r.addWarning("the remarks are stale: %s; %s", strings.Join(evidence[:min(len(evidence), maxFindingCount)], ", and "), getRebuildAdvice(remarksPath))
	}
}

// findMismatch says how the machine code of a row with a site differs from what its remarks describe; "" if it does not.
func (r *row) findMismatch() string {
	f := r.function
	isOwnSite := f.remarks != nil && slices.Contains(f.remarks.sites, r.site)
	// The back end may keep a vector of fewer lanes in a general-purpose register.
	const minLaneCount = 16
	needsVectorRegisters := func(about remark.Remark) bool { return about.Width >= minLaneCount }
	switch {
	case r.site.file.isNewerThan(f.object.modTime):
		return "they are newer than " + shortenPath(f.object.path)
	case !isOwnSite || f.symbol != f.remarks.symbol:
		return ""
	case f.remarks.hasVersions():
		return f.getName() + " lacks the versions that they describe"
	case f.lacksVectors && slices.ContainsFunc(r.site.remarks, needsVectorRegisters):
		return f.getName() + " lacks the vector code that they describe"
	}
	return ""
}

// A sourceVersion is a source file as one compilation saw it.
type sourceVersion struct {
	path, checksum string
	remarks        *remarkFile
}

// isOutdated reports whether the source file is readable and has changed.
func (v sourceVersion) isOutdated() bool {
	text, ok := remark.ReadSource(v.path)
	if !ok {
		return false
	}
	if v.checksum == "" {
		info, err := os.Stat(v.path)
		return err == nil && info.ModTime().After(v.remarks.modTime)
	}
	content := []byte(text)
	for _, sum := range []any{md5.Sum(content), sha1.Sum(content), sha256.Sum256(content)} { // the kinds that a DIFile can have
		if fmt.Sprintf("%x", sum) == v.checksum {
			return false
		}
	}
	return true
}
