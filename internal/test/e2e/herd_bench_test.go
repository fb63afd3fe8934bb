package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
)

// BenchmarkFanOut times broadcast and halt on 1 agent and on 50, by turns, with herdr's real delays.
func BenchmarkFanOut(b *testing.B) {
	sizes := []int{1, 50}
	herds := make([]*herd, len(sizes))
	for i, size := range sizes {
		herds[i] = herdWith(b, herdrtest.Options{RealTime: true})
		var agents [][]string
		for n := range size {
			agents = append(agents, []string{fmt.Sprint("agent-", n), "go"})
		}
		herds[i].startAll(agents...)
	}
	var broadcast, halt [2]time.Duration
	for b.Loop() {
		for i, h := range herds {
			began := time.Now()
			h.says(0, herdArgs("broadcast [work]"), fmt.Sprintf("Sent %d of %[1]d.", sizes[i]))
			sent := time.Now()
			h.says(0, herdArgs("halt"), fmt.Sprintf("Halted %d.", sizes[i]))
			broadcast[i], halt[i] = broadcast[i]+sent.Sub(began), halt[i]+time.Since(sent)
		}
	}
	for name, times := range map[string][2]time.Duration{"broadcast": broadcast, "halt": halt} {
		b.ReportMetric(times[0].Seconds()/float64(b.N), name+"-1-s")
		b.ReportMetric(float64(times[1])/float64(times[0]), name+"-50/1")
	}
}
