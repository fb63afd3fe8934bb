package lines

// A group is a span of changed lines, maybe empty, between two unchanged lines.
// Two aligned files have the same number of groups, and each pair is a hunk.

func (f file) groupStartingAt(start int) span {
	end := start
	for f.changed[end] {
		end++
	}
	return span{start: start, end: end}
}

func (f file) groupEndingAt(end int) span {
	start := end
	for start > 0 && f.changed[start-1] {
		start--
	}
	return span{start: start, end: end}
}

// slideHunks moves each hunk to where git puts it, and returns the hunks. With split, it
// also splits a moved hunk at the lines that its two sides share, and reports whether it tried to.
func slideHunks(old, edited file, split bool) (hunks []replacement, triedSplit bool, err error) {
	triedInOld, err := slideGroups(old, edited, split)
	if err != nil {
		return nil, false, err
	}
	triedInEdited, err := slideGroups(edited, old, split)
	if err != nil {
		return nil, false, err
	}
	for _, r := range changedRegions(old, edited) {
		hunks = append(hunks, replacement{span: r.old, lines: edited.lines[r.new.start:r.new.end]})
	}
	return hunks, triedInOld || triedInEdited, nil
}

// changedRegions returns the pairs of groups of which one is not empty.
func changedRegions(old, edited file) []region {
	var regions []region
	s := newSlider(old, edited)
	for more := true; more; more = s.nextGroup() {
		if s.group.len()+s.facing.len() > 0 {
			regions = append(regions, region{old: s.group, new: s.facing})
		}
	}
	return regions
}

func slideGroups(moving, other file, split bool) (triedSplit bool, err error) {
	s := newSlider(moving, other)
	for more := true; more; more = s.nextGroup() {
		before := s.group
		if before.len() == 0 {
			continue
		}
		s.moveToPreferredPlace()
		if split && s.group != before && s.facing.len() > 0 {
			if s.group.len()+s.facing.len() > maxDiffLines {
				return false, ErrRepetitive
			}
			unmarkSharedLines(moving, s.group, other, s.facing)
			triedSplit = true
		}
	}
	return triedSplit, nil
}

// slider moves one group of a file over equal lines, and follows the group that faces it in the other file.
type slider struct {
	file, other   file
	group, facing span
}

func newSlider(moving, other file) *slider {
	return &slider{file: moving, other: other, group: moving.groupStartingAt(0), facing: other.groupStartingAt(0)}
}

// nextGroup goes on to the next pair of groups of which one is not empty. It reports false at the end of the file.
func (s *slider) nextGroup() bool {
	if s.group.end == len(s.file.lines) {
		return false
	}
	inFile := s.file.changed[s.group.end+1:]
	inOther := s.other.changed[s.facing.end+1:]
	unchanged := 0
	for last := len(inFile) - 1; unchanged < last && !inFile[unchanged] && !inOther[unchanged]; {
		unchanged++
	}
	s.group = s.file.groupStartingAt(s.group.end + 1 + unchanged)
	s.facing = s.other.groupStartingAt(s.facing.end + 1 + unchanged)
	return true
}

func (s *slider) canMoveUp() bool {
	return s.group.start > 0 && s.file.lines[s.group.start-1] == s.file.lines[s.group.end-1]
}

func (s *slider) moveUp() {
	s.file.changed[s.group.start-1] = true
	s.file.changed[s.group.end-1] = false
	s.group = span{start: s.file.groupEndingAt(s.group.start).start, end: s.group.end - 1}
	s.facing = s.other.groupEndingAt(s.facing.start - 1)
}

func (s *slider) canMoveDown() bool {
	return s.group.end < len(s.file.lines) && s.file.lines[s.group.start] == s.file.lines[s.group.end]
}

func (s *slider) moveDown() {
	s.file.changed[s.group.start] = false
	s.file.changed[s.group.end] = true
	s.group = span{start: s.group.start + 1, end: s.file.groupStartingAt(s.group.end).end}
	s.facing = s.other.groupStartingAt(s.facing.end + 1)
}

// moveToPreferredPlace joins the group with every group that it can reach. It
// leaves it at the lowest place that faces a change, or else at the lowest place.
func (s *slider) moveToPreferredPlace() {
	canFaceChange := false
	for size := -1; size != s.group.len(); {
		size = s.group.len()
		for s.canMoveUp() {
			s.moveUp()
		}
		canFaceChange = s.facing.len() > 0
		for s.canMoveDown() {
			s.moveDown()
			canFaceChange = canFaceChange || s.facing.len() > 0
		}
	}
	for canFaceChange && s.facing.len() == 0 && s.canMoveUp() {
		s.moveUp()
	}
}
