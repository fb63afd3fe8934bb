//go:build !linux && !darwin

package proc

import "errors"

// Processes cannot be inspected here, so whatever depends on them is held.

func scope() (boot, namespace string) { return "", "" }

func startStamp(int) (string, error) { return "", errors.ErrUnsupported }

func parent(int) int { return 0 }

func name(int) string { return "" }

func listPIDs() ([]int, error) { return nil, errors.ErrUnsupported }

func look(int, func(string) bool) (sighting, bool) { return sighting{}, false }
