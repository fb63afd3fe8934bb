package provision

import (
	"context"
	"errors"
	"os/exec"
)

// RunContained runs a command made with ctx without a terminal, and ends whatever it leaves running.
func RunContained(ctx context.Context, cmd *exec.Cmd) error {
	cmd.WaitDelay = usualPatience
	endGroup := contain(ctx, cmd)
	defer endGroup()
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}
