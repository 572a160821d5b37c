package loopgen

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

var (
	//go:embed c/harness.h
	harnessHeader string
	//go:embed c/trial.h
	trialHeader string
	//go:embed c/layout.h
	layoutHeader string
	//go:embed c/harness.c
	harnessSource string
	//go:embed c/speed.c
	speedSource string
)

// ReferenceFlags are clang's flags for reference.c. They make undefined behaviour trap, and
// every access call the harness.
var ReferenceFlags = []string{
	"-O0", "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,array-bounds,builtin",
	"-fsanitize-trap=all", "-fsanitize-coverage=func,trace-loads,trace-stores",
}

// Files returns the C files of a program that tests loops:
//
//	loops.c      the loops, for the compiler under test
//	reference.c  the same loops under other names, and their descriptions
//	harness.c    main
func Files(loops []*Loop) map[string]string {
	var source, rename, restore, rows strings.Builder
	for _, l := range loops {
		fmt.Fprintf(&source, "\n%s", l)
		fmt.Fprintf(&rename, "#define %s reference_%[1]s\n", l.Name)
		fmt.Fprintf(&restore, "#undef %s\nloop_code %[1]s;\n", l.Name)
		fmt.Fprintf(&rows, "    %s,\n", l.formatDescription())
	}
	return map[string]string{
		"harness.h": harnessHeader,
		"trial.h":   trialHeader,
		"layout.h":  layoutHeader,
		"harness.c": harnessSource,
		"loops.c":   "#include \"harness.h\"\n" + source.String(),
		"reference.c": fmt.Sprintf("%s#include \"loops.c\"\n%sconst int loop_count = %d;\nconst struct loop loops[] = {\n%s};\n",
			&rename, &restore, len(loops), &rows),
	}
}

// SpeedFiles returns Files, and those of a program that times the loops:
//
//	baseline.c  the same loops under other names, for the compiler without llopt
//	speed.c     main
func SpeedFiles(loops []*Loop) map[string]string {
	var rename, rows strings.Builder
	for _, l := range loops {
		fmt.Fprintf(&rename, "#define %s baseline_%[1]s\n", l.Name)
		fmt.Fprintf(&rows, "    (loop_code *)%s,\n", l.Name)
	}
	files := Files(loops)
	files["speed.c"], files["baseline.c"] = speedSource, fmt.Sprintf("%s#include \"loops.c\"\nloop_code *const baselines[] = {\n%s};\n", &rename, &rows)
	return files
}

var conditional = regexp.MustCompile(`if |switch |\?|&&|\|\|`)

// formatDescription returns the loop's struct loop.
func (l *Loop) formatDescription() string {
	bit := map[bool]int{true: 1}
	arrays := []string{}
	for _, a := range l.arrays {
		// A float that is stored and then loaded again could grow until its sums are rounded.
		mayShare := !a.restrict && (!a.element.float || l.mark == "")
		arrays = append(arrays, fmt.Sprintf("{%d, %d, %d, %d}", a.element.bits/8, bit[a.element.float], a.reach, bit[mayShare]))
	}
	return fmt.Sprintf(`{"%s", (loop_code *)reference_%[1]s, %[1]s, %d, %d, %d, %d, %d, %d, {%s}, {%d, %d, %d, %d}}`, l.Name,
		l.skeleton.least, l.skeleton.most, bit[l.skeleton.sentinel], bit[l.mark != ""], bit[l.loose], bit[conditional.MatchString(l.String())], strings.Join(arrays, ", "),
		l.image.width, l.image.rows, l.image.rowsPerIteration, l.image.margin)
}
