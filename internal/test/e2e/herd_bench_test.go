package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
)

// timedHerd is a number of agents, and the time that commands to all of them have taken.
type timedHerd struct {
	*herd
	size  int
	spent map[string]time.Duration
}

func (h timedHerd) time(command []string, wanted string) {
	began := time.Now()
	h.says(0, command, wanted)
	h.spent[command[0]] += time.Since(began)
}

// BenchmarkFanOut times broadcast and halt on 1 agent and on 50, by turns.
func BenchmarkFanOut(b *testing.B) {
	for _, program := range multiplexers {
		b.Run(string(program), func(b *testing.B) {
			newHerd := func(size int) timedHerd {
				h := herdIn(b, program, herdrtest.Options{RealTime: true})
				var agents [][]string
				for n := range size {
					agents = append(agents, []string{fmt.Sprint("agent-", n), "go"})
				}
				h.startAll(agents...)
				return timedHerd{herd: h, size: size, spent: map[string]time.Duration{}}
			}
			one := newHerd(1)
			fifty := newHerd(50)
			for b.Loop() {
				for _, h := range []timedHerd{one, fifty} {
					h.time(herdArgs("broadcast [work]"), fmt.Sprintf("Sent %d of %[1]d.", h.size))
					h.time(herdArgs("halt"), fmt.Sprintf("Halted %d.", h.size))
				}
			}
			for command, spent := range one.spent {
				b.ReportMetric(spent.Seconds()/float64(b.N), command+"-1-s")
				b.ReportMetric(float64(fifty.spent[command])/float64(spent), command+"-50/1")
			}
		})
	}
}
