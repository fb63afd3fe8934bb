// Package transcript reads Claude Code's conversations where they lie on disk.
//
// It never writes, keeps no index and holds one line of a file in memory at a
// time. The format is Claude Code's own and changes often, so whatever cannot
// be read is passed over and counted in a [Skipped].
//
// The JSON names of the result types are those of the necromancy tools.
package transcript
