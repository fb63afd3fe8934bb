//go:build !race

package testrepo

const raceEnabled = false
