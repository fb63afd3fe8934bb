//go:build !unix

package herdr

import "syscall"

func detached() *syscall.SysProcAttr { return nil }
