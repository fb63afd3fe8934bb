package recalled

import (
	"fmt"
	"strings"
)

// Skipped counts what was passed over in the files that a call read.
type Skipped struct {
	MalformedLines int `json:"malformedLines,omitempty"` // torn, or no JSON object
	OversizedLines int `json:"oversizedLines,omitempty"`
	InvalidUTF8    int `json:"invalidUtf8,omitempty"` // lines read without their bad bytes
	UnknownRecords int `json:"unknownRecords,omitempty"`
	EmptyFiles     int `json:"emptyFiles,omitempty"`
	Unreadable     int `json:"unreadable,omitempty"` // files and folders
}

// Add counts what another reading passed over too.
func (s *Skipped) Add(o Skipped) {
	s.MalformedLines += o.MalformedLines
	s.OversizedLines += o.OversizedLines
	s.InvalidUTF8 += o.InvalidUTF8
	s.UnknownRecords += o.UnknownRecords
	s.EmptyFiles += o.EmptyFiles
	s.Unreadable += o.Unreadable
}

// String lists the counts that are not zero; it is empty when nothing was skipped.
func (s Skipped) String() string {
	var parts []string
	count := func(n int, one, many string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, many))
		}
	}
	count(s.MalformedLines, "malformed line", "malformed lines")
	count(s.OversizedLines, "oversized line", "oversized lines")
	count(s.InvalidUTF8, "line's invalid UTF-8", "lines' invalid UTF-8")
	count(s.UnknownRecords, "record of an unknown type", "records of unknown types")
	count(s.EmptyFiles, "empty file", "empty files")
	count(s.Unreadable, "unreadable file or folder", "unreadable files or folders")
	return strings.Join(parts, ", ")
}
