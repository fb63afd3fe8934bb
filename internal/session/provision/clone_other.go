//go:build !darwin

package provision

func clone(_, _ string) bool { return false }
