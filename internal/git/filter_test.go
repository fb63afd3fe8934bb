package git

import "testing"

func TestFilteredFilesAreFoundWhateverTheFiltersName(t *testing.T) {
	is, r, repo := open(t)
	r.Commit("notebooks", ".gitattributes", "*.nb filter=nb.strip\n*.bin filter=unset\n", "a b.nb", "1", "c.bin", "2")
	r.Git("config", "filter.nb.strip.clean", "cat")
	filtered, err := repo.FilteredFiles(t.Context(), r.Dir)
	is.NoErr(err)
	is.Equal(filtered, []string{"a b.nb"})
}
