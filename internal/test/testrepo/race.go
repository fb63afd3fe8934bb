//go:build race

package testrepo

// RaceEnabled reports that the tests, and the binary that they build, have the race detector.
const RaceEnabled = true
