package e2e

import (
	"syscall"
	"testing"

	"github.com/creack/pty"
	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestSignalsReachTheCommand(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			is := is.New(t)
			r := testrepo.New(t)
			ready := r.Path("../ready")
			cmd := r.Command(testrepo.Binary(t), "start", "--", "sh", "-c", `touch "$0"; exec sleep 600`, ready)
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
			is.NoErr(cmd.Start())
			testrepo.Eventually(t, "the command runs", func() bool { return exists(ready) })

			is.NoErr(cmd.Process.Signal(signal))
			_ = cmd.Wait() // the exit code is checked below
			is.Equal(cmd.ProcessState.ExitCode(), 128+int(signal))
		})
	}
}

func TestCommandHasTheTerminalAndGetsCtrlCOnce(t *testing.T) {
	t.Parallel()
	const countInterrupts = `
		test -t 0 -a -t 1 || exit 9
		trap 'echo >>"$0/interrupts"' INT
		touch "$0/ready"
		until [ "$line" = end ]; do read line; done`
	is := is.New(t)
	r := testrepo.New(t)
	cmd := r.Command(testrepo.Binary(t), "start", "--", "sh", "-c", countInterrupts, r.Dir)
	terminal, err := pty.Start(cmd)
	is.NoErr(err)
	defer terminal.Close()
	testrepo.Eventually(t, "the command runs", func() bool { return exists(r.Path("ready")) })

	_, err = terminal.WriteString("\x03")
	is.NoErr(err)
	testrepo.Eventually(t, "Ctrl-C arrives", func() bool { return r.Read("interrupts") != "" })
	_, err = terminal.WriteString("end\n")
	is.NoErr(err)
	is.NoErr(cmd.Wait())
	is.Equal(r.Read("interrupts"), "\n")
}
