// Package lines compares and merges texts line by line. It knows nothing of repositories.
//
// [Merge] must agree with git, since a proof rests on it. Whether two edits
// conflict depends on where each is said to lie, and a text often allows several
// answers. So Merge aligns lines as git's merge does: by the histogram method
// (align.go), with each hunk then slid into git's preferred place (slide.go).
// Where git's answer cannot be predicted, Merge returns [ErrRepetitive].
//
// [Diff] and [Tally] serve hints and holds, for which any reasonable alignment will do.
package lines
