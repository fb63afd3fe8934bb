// Package history reads what the landed check needs from git, each thing once.
//
// A check goes through it in four steps:
//
//  1. [ReadGraph] reads the commits of the base and the tips, as far back as they differ.
//  2. [Diffs] lists what the commits that matter changed.
//  3. [Index] sorts the base's changes by path.
//  4. A [Reader] gets the sizes and contents of the few blobs that IDs cannot settle.
//
// Whatever they learn is kept in [Facts]. Every fact is keyed by object IDs, so
// it stays true whatever happens to the refs, and a later check can start from it.
package history
