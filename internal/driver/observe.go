package driver

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// An observedRun is one compilation by clang whose IR llopt sees at the extension points.
type observedRun interface {
	// getIR returns the module at a point, or nil if the compilation ends without reaching it.
	// The points must be asked for in order.
	getIR(point ExtensionPoint) ([]byte, error)
	// hasMessages reports whether clang has printed anything so far.
	hasMessages() bool
	// isNearlyDone reports whether finishing takes less time than starting another clang.
	isNearlyDone() bool
	// finish completes the compilation, as if llopt were not there.
	finish() processResult
	// cancel ends it, unless it has finished.
	cancel()
}

// firstDumpingVersion is the first clang with -ir-dump-directory.
const firstDumpingVersion = 18

// observe starts the front-end job j.
func (b *build) observe(ctx context.Context, j job, stdin []byte) observedRun {
	if b.version < firstDumpingVersion {
		return &stagedRun{ctx: ctx, job: j, stdin: stdin}
	}
	return b.startDumping(ctx, func(dumpFlags []string) []string { return j.with(dumpFlags...) }, stdin)
}

// dumpPasses gives the pass that follows each extension point, by its name in a pipeline and
// in a dump's file name. Both run exactly once, with or without LTO, at -O1 and above.
var dumpPasses = map[ExtensionPoint]struct{ name, class string }{
	BeforeInlining:   {"annotation2metadata", "Annotation2MetadataPass"},
	BeforeVectorizer: {"deadargelim", "DeadArgumentEliminationPass"},
}

// dumpingRun is clang's own, unchanged compilation, which writes its IR to files as it passes the points.
type dumpingRun struct {
	directory  string
	group      int           // its process group; 0 if it did not start
	written    <-chan string // the names of complete dumps
	exited     chan struct{} // closed once result is set
	stderrPath string
	result     processResult
	complete   []string // the names that have been received
	isSmall    bool     // the module at BeforeVectorizer has at most maxQuickInstructions
}

func getDumpFlags(directory string) []string {
	return []string{
		"-mllvm", "-print-before=" + dumpPasses[BeforeInlining].name + "," + dumpPasses[BeforeVectorizer].name,
		"-mllvm", "-ir-dump-directory=" + directory,
	}
}

func (j job) withoutDumpFlags() job {
	flags := getDumpFlags("")
	if i := slices.Index(j, flags[1]); i > 0 {
		return slices.Concat(j[:i-1], j[i+len(flags)-1:])
	}
	return j
}

func (b *build) startDumping(ctx context.Context, getCommand func(dumpFlags []string) []string, stdin []byte, variables ...string) *dumpingRun {
	r := &dumpingRun{exited: make(chan struct{})}
	if r.result.err = r.start(ctx, b.directory, getCommand, stdin, variables); r.result.err != nil {
		close(r.exited)
	}
	return r
}

func (r *dumpingRun) start(ctx context.Context, parent string, getCommand func([]string) []string, stdin []byte, variables []string) (err error) {
	if r.directory, err = os.MkdirTemp(parent, "ir"); err != nil {
		return err
	}
	r.stderrPath, r.written = r.directory+".stderr", watchWrittenFiles(r.directory)
	stderr, err := os.Create(r.stderrPath)
	if err != nil {
		return err
	}
	defer stderr.Close()
	var stdout bytes.Buffer
	cmd := newCommand(ctx, getCommand(getDumpFlags(r.directory))...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), variables...), bytes.NewReader(stdin), &stdout, stderr
	// The compiler may be a script, whose children must stop with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { terminateGroup(cmd.Process.Pid); return nil }
	if err := cmd.Start(); err != nil {
		return err
	}
	r.group = cmd.Process.Pid
	go func() {
		r.result.err = cmd.Wait()
		r.result.stdout = stdout.Bytes()
		r.result.stderr, _ = os.ReadFile(r.stderrPath) // It is llopt's own file.
		close(r.exited)
	}()
	return nil
}

// terminateGroup lets clang remove its partial output. A stopped process handles no signal.
func terminateGroup(group int) {
	_ = syscall.Kill(-group, syscall.SIGTERM)
	_ = syscall.Kill(-group, syscall.SIGCONT)
}

// waitFor returns the path of the point's dump once it is complete, or "".
func (r *dumpingRun) waitFor(point ExtensionPoint) string {
	isDump := func(name string) bool { return strings.HasSuffix(name, "-"+dumpPasses[point].class+"-before.ll") }
	for !slices.ContainsFunc(r.complete, isDump) {
		select {
		case name := <-r.written:
			r.complete = append(r.complete, name)
		case <-r.exited:
			entries, _ := os.ReadDir(r.directory)
			i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return isDump(entry.Name()) })
			if i < 0 || r.result.err != nil {
				return ""
			}
			r.complete = append(r.complete, entries[i].Name())
		}
	}
	return filepath.Join(r.directory, r.complete[slices.IndexFunc(r.complete, isDump)])
}

func (r *dumpingRun) getIR(point ExtensionPoint) ([]byte, error) {
	path := r.waitFor(point)
	if path == "" {
		return nil, nil
	}
	if point == BeforeVectorizer {
		r.signal(syscall.SIGSTOP) // What clang does from here on is wasted if llopt changes the module.
	}
	ir, err := os.ReadFile(path)
	r.isSmall = point == BeforeVectorizer && bytes.Count(ir, []byte("\n  "))-bytes.Count(ir, []byte("\n    #dbg_")) <= maxQuickInstructions
	return ir, err
}

// maxQuickInstructions is the size of a module whose back end takes about as long as clang's start.
const maxQuickInstructions = 150

func (r *dumpingRun) isNearlyDone() bool { return r.isSmall }

func (r *dumpingRun) signal(signal syscall.Signal) {
	select {
	case <-r.exited:
	default:
		_ = syscall.Kill(-r.group, signal)
	}
}

func (r *dumpingRun) hasMessages() bool {
	info, err := os.Stat(r.stderrPath)
	return err != nil || info.Size() > 0
}

func (r *dumpingRun) finish() processResult {
	r.signal(syscall.SIGCONT)
	<-r.exited
	return r.result
}

func (r *dumpingRun) cancel() {
	r.signal(syscall.SIGTERM)
	r.finish()
}

// stagedRun serves a clang that cannot dump to files. It runs a job of its own for each point.
type stagedRun struct {
	ctx      context.Context
	job      job
	stdin    []byte
	ir       []byte // at the last point
	messages bool
}

// summaryEntry matches a line of ThinLTO's index, which some versions print. It would pin every function, and the next run makes its own.
var summaryEntry = regexp.MustCompile(`(?m)^\^\d+ = .*\n`)

func (r *stagedRun) getIR(point ExtensionPoint) ([]byte, error) {
	j, input := r.job.withoutReports().with("-disable-llvm-passes").without("-flto="), r.stdin
	if point == BeforeVectorizer {
		// ThinLTO's first half ends at that point. Sanitizers add passes at the end of each half.
		j, input = r.job.readingIR().without("-fsanitize", "-flto=").with("-flto=thin"), r.ir
	}
	result := runFilter(r.ctx, j.emitting("-emit-llvm"), input)
	if r.ir, r.messages = summaryEntry.ReplaceAll(result.stdout, nil), r.messages || len(result.stderr) > 0; result.err != nil {
		return nil, nil //nolint:nilerr // finish reports it
	}
	return r.ir, nil
}

func (r *stagedRun) hasMessages() bool     { return r.messages }
func (*stagedRun) isNearlyDone() bool      { return false }
func (r *stagedRun) finish() processResult { return runFilter(r.ctx, r.job, r.stdin) }
func (*stagedRun) cancel()                 {}
