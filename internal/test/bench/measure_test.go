// Package bench measures git-shepherd against git's own cost and against its
// peers. Each figure is a ratio of things timed in turn, in the same run.
package bench

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// rounds is how often a quick job is repeated, for its median.
const rounds = 7

// cost is a job's wall time, and the peak memory of its largest process.
type cost struct{ seconds, mib float64 }

func run(b *testing.B, cmd *exec.Cmd) cost {
	b.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	// A child's peak starts at its parent's, which here has built whole histories.
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	started := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%v: %v\n%s", cmd.Args, err, &stderr)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return cost{seconds: time.Since(started).Seconds(), mib: peak}
}

func shepherd(b *testing.B, r *testrepo.Repo, args ...string) func() cost {
	binary := testrepo.Binary(b)
	return func() cost { return run(b, r.Command(binary, args...)) }
}

// floor is what git needs to list each commit's changes once.
func floor(b *testing.B, r *testrepo.Repo) func() cost {
	return func() cost {
		log := r.Command("git", "log", "--branches", "--raw", "--no-abbrev", "--no-renames", "--format=%H %P")
		return run(b, log)
	}
}

// corpusFloor is the same figure as the corpus's own tool gives it.
func corpusFloor(b *testing.B, r *testrepo.Repo) float64 {
	seconds, err := strconv.ParseFloat(r.Sh(testrepo.Shared(b, "corpus", "corpus")+" floor ."), 64)
	if err != nil {
		b.Fatal(err)
	}
	return seconds
}

// medians runs the jobs in turn, several times.
func medians(times int, jobs ...func() cost) []cost {
	seconds := make([][]float64, len(jobs))
	mib := make([][]float64, len(jobs))
	for range times {
		for i, job := range jobs {
			spent := job()
			seconds[i] = append(seconds[i], spent.seconds)
			mib[i] = append(mib[i], spent.mib)
		}
	}
	costs := make([]cost, len(jobs))
	for i := range jobs {
		costs[i] = cost{seconds: median(seconds[i]), mib: median(mib[i])}
	}
	return costs
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// report prints figures by their units, in place of the time of the whole benchmark.
func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range figures {
		b.ReportMetric(value, unit)
	}
}

func copyOf(b *testing.B, r *testrepo.Repo) *testrepo.Repo {
	dir := testrepo.TempDir(b)
	r.Sh("cp -a . " + dir + "/repo")
	return r.At(dir + "/repo")
}
