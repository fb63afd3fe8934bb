// Package landed proves by content that a commit's work is in a base, however
// it got there: by a merge, a squash or a rebase.
//
// Every positive verdict names a witness, the commit of the base that brought
// the work in, and [Result.Confirm] gives a git command that checks it. The
// package never writes refs, objects or config. It writes nothing at all, unless
// [Request.Cache] or [Screen] asks for a cache under .git/shepherd/cache.
//
// # A worked example
//
// The branch topic left main at B and edited line 2 of a file in two commits.
// Meanwhile C edited line 20. A forge squashed topic as S, and D edited line 9.
//
//	      T1--T2           topic
//	     /
//	A---B---C---S---D      main
//
// The branch's paths are that one file. No commit of main has the file as T2
// does, so the proof [ByPaths] fails. But merging T2 into C gives exactly the
// tree of S, so [ByReplay] holds, with Witness S and Onto C. D changed the file
// again without taking the edit back, so the verdict is [ChangedSince]. Without
// D it would be [Landed], and if D had restored line 2 it would be [Reverted].
//
// # How the code is laid out
//
// A check reads history once for all tips, and starts no process for a branch.
//
//   - check.go is the entry. source.go gets each base's verdicts from the cache (cache.go, outlast.go),
//     or from a pass.
//   - pass.go reads and indexes history through internal/history, places each
//     branch in it (branch.go), and sums up what the branch changed (work.go).
//   - judge.go looks for a witness with each proof of the table in proof.go. The
//     searches are in paths.go, merge.go and pieces.go; carried.go comes
//     last, and survival.go tells it what a carrier has left of the work.
//   - follow.go takes the base's edits along where the branch renames a file.
//   - moves.go, copies.go, renames.go and drafts.go refuse a witness that matches by chance.
//   - revert.go decides whether the base took the work back, and comeback.go whether it has it again.
//   - content.go answers the questions that need a file's lines, through internal/lines.
//
// Beside the verdicts stand confirm.go, stranded.go, and nearest.go with missing.go.
package landed
