// Package sweep finds the sessions and branches that are spent, removes them,
// and brings them back. Whatever it is unsure of, it keeps.
//
// [Open] gives a [Sweeper] that is as careful as the git shepherd command.
// [Sweeper.Plan] says what would go, [Sweeper.Reap] removes it, and
// [Sweeper.Undo] restores it. [Sweeper.With] gives a sweep another [Policy], or a
// [Rule] of the caller's own.
//
// # How a sweep works
//
// A sweep has four stages, and only the last two change anything.
//
//  1. Gather (gather.go) reads the facts about each session and branch: its
//     verdict, what is pushed, its reflog, its processes and its worktree.
//  2. Decide (decide.go) is a pure function from those facts to each entry's
//     holds. A [Hold] is one reason to keep an entry. An entry with none is [Reapable].
//  3. Execute (execute.go) writes the trash record, checks each entry again,
//     moves its worktree aside, and deletes its refs at the commits that were judged.
//  4. Finish (finish.go) deletes the folders whose refs went, and puts the others
//     back. It works from what is on disk, so the next command can do it after a crash.
//
// # A worked example
//
// Session bk79 has the branch shepherd/bk79-login, which was pushed and then
// squash-merged. The forge has deleted the remote branch. The worktree is clean,
// but for an ignored .env and node_modules.
//
// Gather finds the verdict "landed", an upstream that is gone, no process, and a
// last reflog entry three hours old. Decide gives one hold, [CodeGrace], since
// the session may only have crashed. Once the session is released it has no hold,
// so its worktree is searched in full: .env must be saved, and node_modules can
// be rebuilt.
//
// Reap now writes the record refs/shepherd/trash/RUN, and refs that keep the
// branch's tip and the lease reachable. It checks that git has the bytes of every
// tracked file, renames the worktree to .reaping-RUN-bk79, and moves .env and the
// worktree's git folder into .git/shepherd/trash/RUN/bk79. Up to here, every step
// can be reversed by a rename. One transaction then deletes the branch and the lease.
// Only after that is .reaping-RUN-bk79 deleted, with the tracked files and node_modules.
//
// Undo creates the two refs again, moves the git folder and .env back, and checks
// the tracked files out. The session then has the hold [CodeRestored], so that the
// next sweep does not take it again.
package sweep
