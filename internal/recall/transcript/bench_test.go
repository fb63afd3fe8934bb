package transcript_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
)

// Words of rare letters, of common letters and outside ASCII.
var planted = []string{"kumquat", "serenata", "привет"}

const plantedIn = 5

// history writes 2,000 transcripts of 1 GB in all, in 40 spaces, from the lines of real ones.
func history(b *testing.B) string {
	is := is.New(b)
	paths, err := filepath.Glob(filepath.Join(samples(b), "*", "*.jsonl"))
	is.NoErr(err)
	var lines []string
	for _, path := range paths {
		content, err := os.ReadFile(path)
		is.NoErr(err)
		lines = slices.AppendSeq(lines, strings.Lines(string(content)))
	}
	root := b.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 2000 {
		size := 250_000
		if n%20 == 0 {
			size = 5_250_000
		}
		var content strings.Builder
		for content.Len() < size {
			content.WriteString(lines[random.IntN(len(lines))])
		}
		if n%(2000/plantedIn) == 1 {
			content.WriteString(tt.Assistant(strings.ToUpper(strings.Join(planted, " "))) + "\n")
		}
		tt.WriteRaw(b, root, fmt.Sprintf("/project/%d", n/50), n, content.String())
	}
	return root
}

// BenchmarkHistory alternates each search with `rg -i -l` on the same files and reports
// the ratio of their times, and all the memory that the process has taken from the system.
func BenchmarkHistory(b *testing.B) {
	rg, err := exec.LookPath("rg")
	if err != nil {
		lacking(b, "no ripgrep: %v", err)
	}
	root := history(b)
	store := transcript.At(root)
	for _, query := range []transcript.Query{
		{Text: planted[0]}, {Text: planted[1]}, {Text: planted[2]}, {
			Text:  `kumquat\s+\w+ata`,
			Regex: true,
		}, {Text: "worktree"},
	} {
		b.Run("search/"+query.Text, func(b *testing.B) {
			is := is.New(b)
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				hits, err := store.Search(b.Context(), query, transcript.SearchOptions{})
				ours += time.Since(start)
				is.NoErr(err)

				b.StopTimer()
				start = time.Now()
				files, err := exec.Command(rg, "--no-config", "-i", "-l", query.Text, root).Output()
				theirs += time.Since(start)
				is.NoErr(err)
				is.Equal(hits.Total, bytes.Count(files, []byte("\n")))
				b.StartTimer()
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(ours)/float64(theirs), "x-rg")
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
	b.Run("digest", func(b *testing.B) {
		is := is.New(b)
		watched, opens := transcript.Watched(root)
		for b.Loop() {
			digest, err := watched.Digest(
				b.Context(), "/project/0", transcript.DigestOptions{N: 10, IncludeHeadless: true},
			)
			is.NoErr(err)
			is.Equal(len(digest.Summaries), 10)
		}
		b.ReportMetric(float64(len(opens.Conversations()))/float64(b.N), "files-opened")
	})
}
