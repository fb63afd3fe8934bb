//go:build !unix

package provision

import (
	"context"
	"os/exec"
)

func contain(context.Context, *exec.Cmd) (end func()) { return func() {} }
