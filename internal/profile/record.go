package profile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Record runs the program argv on llopt's own standard streams, and writes perf's samples of it and of its
// children to path. It returns how the program ended.
//
// perf attaches to the program, since as its parent perf would change its PATH, terminate it at Ctrl-C, and
// mix its own messages and exit status with the program's.
func (t Tools) Record(argv []string, frequency int, path string) (syscall.WaitStatus, error) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // The program inherits an ignored signal, as under nohup.
			signal.Notify(signals, s)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)

	program, err := startStopped(argv)
	if err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			if s == syscall.SIGTERM || s == syscall.SIGHUP { // The terminal sends the others to the program too.
				_ = program.Process.Signal(s) // It may have ended.
			}
		}
	}()
	recorder, err := t.attachRecorder(program.Process.Pid, frequency, path)
	if err != nil {
		_ = program.Process.Kill()
		_ = program.Wait() // It reports the kill.
		return 0, err
	}
	_ = program.Process.Signal(syscall.SIGCONT) // If it has ended, Wait says how.
	if err := program.Wait(); program.ProcessState == nil {
		return 0, errors.Join(err, recorder.stop())
	}
	return program.ProcessState.Sys().(syscall.WaitStatus), recorder.stop()
}

// startStopped returns a process that executes argv once it gets SIGCONT.
func startStopped(argv []string) (*exec.Cmd, error) {
	cmd := exec.Command("/bin/sh", slices.Concat([]string{"-c", `kill -STOP $$ && exec "$@"`, "llopt profile"}, argv)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var status syscall.WaitStatus
	if _, err := syscall.Wait4(cmd.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", argv[0], err)
	}
	if !status.Stopped() {
		return nil, fmt.Errorf("interrupted before %s started", argv[0])
	}
	return cmd, nil
}

// A recorder is a running perf record.
type recorder struct {
	cmd      *exec.Cmd
	messages bytes.Buffer
}

// attachRecorder returns once perf is sampling the process pid.
func (t Tools) attachRecorder(pid, frequency int, path string) (*recorder, error) {
	// Sampling user space only is what kernel.perf_event_paranoid=2, the kernel's default, allows every user.
	r := &recorder{cmd: exec.Command(t.perf, "record", "--event=cpu-clock:u", "--freq="+strconv.Itoa(frequency), "--pid="+strconv.Itoa(pid),
		"--output="+path, "--no-buildid-cache", "--no-bpf-event", "--control=fd:0,1")}
	r.cmd.Stderr = &r.messages
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that Ctrl-C reaches only the program
	control, err := r.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	acknowledgments, err := r.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := r.cmd.Start(); err != nil {
		return nil, err
	}
	// perf reads commands only after it has opened its events. If it fails first, the read below ends.
	_, _ = control.Write([]byte("enable\n"))
	reply := make([]byte, len("ack\n"))
	if count, _ := acknowledgments.Read(reply); strings.HasPrefix(string(reply[:count]), "ack") {
		return r, nil
	}
	return nil, r.explainFailure(errors.Join(errors.New("it did not start to record"), r.cmd.Wait()))
}

// stop returns when the recording is complete.
func (r *recorder) stop() error {
	_ = r.cmd.Process.Signal(syscall.SIGINT) // perf may have seen the program end.
	err := r.cmd.Wait()
	// perf completes its file, and then raises the signal again.
	if err == nil || r.cmd.ProcessState != nil && r.cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGINT {
		return nil
	}
	return r.explainFailure(err)
}

func (r *recorder) explainFailure(err error) error {
	messages := r.messages.String()
	if strings.Contains(messages, "perf_event_paranoid") || strings.Contains(messages, "No permission to enable") {
		return errors.New("perf has no permission to sample the program; run `sudo sysctl kernel.perf_event_paranoid=2`, " +
			"or start the container with `--cap-add=PERFMON`")
	}
	return newToolError("perf record", err, r.messages.Bytes())
}
