// Package transcript reads Claude Code's conversations where they lie on disk.
//
// It never writes, keeps no index and holds one line of a file in memory at a
// time. The format is Claude Code's own and changes often, so whatever cannot
// be read is passed over and counted in a [recalled.Skipped].
//
// A turn is one block of a conversation: something typed, said or thought, a tool's call
// or its result. A space is the conversations that were started in one directory.
package transcript
