//go:build !linux && !darwin

package proc

import "errors"

// ForegroundGroup cannot be told on this system.
func ForegroundGroup(int) (int, error) { return 0, errors.ErrUnsupported }
