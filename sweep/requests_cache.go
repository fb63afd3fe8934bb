package sweep

import (
	"encoding/json"
	"net/url"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// searched remembers that none of some heads has any of some tips in its history.
// History never changes, so losing this changes only speed.
type searched struct {
	Heads []string `json:"heads"`
	Tips  []string `json:"tips"`
}

// covers reports that the head has been tried for all of the tips.
func (s searched) covers(head string, tips []string) bool {
	has := func(sorted []string, id string) bool {
		_, found := slices.BinarySearch(sorted, id)
		return found
	}
	return has(s.Heads, head) && !slices.ContainsFunc(tips, func(tip string) bool { return !has(s.Tips, tip) })
}

func (r *requestSearch) searchedPath() string {
	return r.repo.StateDir("cache", "requests-"+url.PathEscape(r.remote.Name)+".json")
}

// readSearched returns nothing for a file that is missing or damaged.
func (r *requestSearch) readSearched() searched {
	var memory searched
	data, err := os.ReadFile(r.searchedPath())
	if err != nil || json.Unmarshal(data, &memory) != nil {
		return searched{}
	}
	return memory
}

func (r *requestSearch) writeSearched(memory searched) {
	slices.Sort(memory.Heads)
	slices.Sort(memory.Tips)
	if data, err := json.Marshal(memory); err == nil {
		_ = files.Write(r.searchedPath(), data, 0o644) // At worst the next search is as long as this one.
	}
}
