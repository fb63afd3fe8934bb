package landed

import "github.com/sergi/go-diff/diffmatchpatch"

// A group is a run of changed lines, maybe empty, between two unchanged ones.
// The two files have the same number of groups, and each pair is a hunk.

func (s side) groupAt(start int) span {
	end := start
	for s.changed[end] {
		end++
	}
	return span{start, end}
}

func (s side) groupEndingAt(end int) span {
	start := end
	for start > 0 && s.changed[start-1] {
		start--
	}
	return span{start, end}
}

// slider moves one group over equal lines, and follows the group that faces it.
type slider struct {
	file, other   side
	group, facing span
}

func (s *slider) up() bool {
	g := s.group
	if g.start == 0 || s.file.lines[g.start-1] != s.file.lines[g.end-1] {
		return false
	}
	s.file.changed[g.start-1], s.file.changed[g.end-1] = true, false
	s.group, s.facing = span{s.file.groupEndingAt(g.start).start, g.end - 1}, s.other.groupEndingAt(s.facing.start-1)
	return true
}

func (s *slider) down() bool {
	g := s.group
	if g.end == len(s.file.lines) || s.file.lines[g.start] != s.file.lines[g.end] {
		return false
	}
	s.file.changed[g.start], s.file.changed[g.end] = false, true
	s.group, s.facing = span{g.start + 1, s.file.groupAt(g.end).end}, s.other.groupAt(s.facing.end+1)
	return true
}

// settle joins the group with all that it can reach, and leaves it at the lowest
// place that faces a change, or else at the lowest place.
func (s *slider) settle() {
	facesChange := false
	for size := -1; size != s.group.len(); {
		size = s.group.len()
		for s.up() {
			continue
		}
		facesChange = s.facing.len() > 0
		for s.down() {
			facesChange = facesChange || s.facing.len() > 0
		}
	}
	for facesChange && s.facing.len() == 0 && s.up() {
		continue
	}
}

// slide settles each group of file, and with split also frees the lines that a
// moved group shares with the one it faces. It reports false past a limit.
func slide(file, other side, split bool) bool {
	s := slider{file, other, file.groupAt(0), other.groupAt(0)}
	for {
		if before := s.group; before.len() > 0 {
			s.settle()
			if split && s.group != before && s.facing.len() > 0 && !s.freeShared() {
				return false
			}
		}
		if s.group.end == len(file.lines) {
			return true
		}
		s.group, s.facing = file.groupAt(s.group.end+1), other.groupAt(s.facing.end+1)
	}
}

func (s *slider) freeShared() bool {
	if s.group.len()+s.facing.len() > maxHunkLines {
		return false
	}
	runes := map[int32]rune{} // small numbers, since a line's own may be no valid rune
	encode := func(lines []int32) []rune {
		encoded := make([]rune, len(lines))
		for i, line := range lines {
			if runes[line] == 0 {
				runes[line] = rune(len(runes) + 1)
			}
			encoded[i] = runes[line]
		}
		return encoded
	}
	at, facing := s.group.start, s.facing.start
	for _, part := range newDiffer().DiffMainRunes(encode(s.file.lines[at:s.group.end]), encode(s.other.lines[facing:s.facing.end]), false) {
		for range part.Text {
			switch part.Type {
			case diffmatchpatch.DiffDelete:
				at++
			case diffmatchpatch.DiffInsert:
				facing++
			case diffmatchpatch.DiffEqual:
				s.file.changed[at], s.other.changed[facing] = false, false
				at, facing = at+1, facing+1
			}
		}
	}
	return true
}
