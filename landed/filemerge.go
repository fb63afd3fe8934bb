package landed

import "github.com/gitshepherd/git-shepherd/landed/internal/history"

// fileMerge asks whether merging theirs, the tip's file, into ours gives want.
type fileMerge struct {
	path                     history.PathID
	base, ours, theirs, want history.Entry
}

// leftAlone reports that the base did not change the file.
func (m fileMerge) leftAlone() bool { return m.ours == m.want }

func (m fileMerge) blobs() []history.ObjectID { return textBlobs(m.base, m.theirs, m.ours, m.want) }

type mergeAnswer int

const (
	mergeDiffers mergeAnswer = iota
	mergeMatches
	mergeNeedsLines
)

// byIDs answers as far as modes and IDs can.
func (m fileMerge) byIDs() mergeAnswer {
	if merged, clean := mergeValue(m.base, m.ours, m.theirs); clean {
		return matchesIf(merged == m.want)
	}
	if !m.base.IsFile() || !m.ours.IsFile() || !m.theirs.IsFile() {
		return mergeDiffers
	}
	if mode, clean := mergeValue(m.base.Mode, m.ours.Mode, m.theirs.Mode); !clean || mode != m.want.Mode {
		return mergeDiffers
	}
	if blob, clean := mergeValue(m.base.Blob, m.ours.Blob, m.theirs.Blob); clean {
		return matchesIf(blob == m.want.Blob)
	}
	return mergeNeedsLines
}

func matchesIf(same bool) mergeAnswer {
	if same {
		return mergeMatches
	}
	return mergeDiffers
}

// mergeValue merges a value that has no parts. That is clean unless the two sides change it in different ways.
func mergeValue[T comparable](base, ours, theirs T) (merged T, clean bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}
