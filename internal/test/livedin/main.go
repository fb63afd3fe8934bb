// Livedin measures `git shepherd clean` on a real project's history.
//
// It takes any repository that has refs/pull/*/head, and stages it as the clone
// of someone who wrote the latest pull requests and never tidied up. Then it runs
// clean, counts what was freed, missed and wrongly removed, and tries the undo.
//
//	go run ./internal/test/livedin https://github.com/abhinav/git-spice
//
// Which requests were merged is read from the history, never from git-shepherd.
// The exit code is 1 if anything was wrongly removed, or did not come back.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// options are the command's flags and its argument.
type options struct {
	source    string
	program   string
	peer      string
	dir       string
	requests  int
	stageOnly bool
}

var errWrong = errors.New("work was wrongly removed, or did not come back")

func main() {
	var opts options
	flag.StringVar(&opts.program, "program", "git-shepherd", "the binary to measure")
	flag.StringVar(&opts.peer, "peer", "", "a shell command to measure in place of clean, such as another tool's")
	flag.StringVar(&opts.dir, "dir", "", "an empty folder to stage in, which is kept (default: a temporary one)")
	flag.IntVar(&opts.requests, "requests", 400, "how many of the latest requests get a branch")
	flag.BoolVar(&opts.stageOnly, "stage-only", false, "stage the clone in -dir, and run nothing in it")
	flag.Parse()
	if flag.NArg() != 1 || opts.requests < 1 || (opts.stageOnly && opts.dir == "") {
		fmt.Fprintln(os.Stderr, "usage: livedin [FLAGS] URL|PATH")
		flag.PrintDefaults()
		os.Exit(2)
	}
	opts.source = flag.Arg(0)

	err := run(opts, os.Stdout)
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "livedin:", err)
	if errors.Is(err, errWrong) {
		os.Exit(1)
	}
	os.Exit(2)
}

func run(opts options, out io.Writer) error {
	if opts.dir == "" {
		dir, err := os.MkdirTemp("", "livedin")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		opts.dir = dir
	}
	if opts.stageOnly {
		_, err := stage(opts)
		return err
	}
	measure, err := chooseMeasure(opts)
	if err != nil {
		return err
	}
	staged, err := stage(opts)
	if err != nil {
		return err
	}
	result, err := measure(staged)
	if err != nil {
		return err
	}
	result.print(out)
	if len(result.wrong) > 0 || len(result.notRestored) > 0 {
		return errWrong
	}
	return nil
}

func chooseMeasure(opts options) (func(*staged) (*result, error), error) {
	if opts.peer != "" {
		return func(s *staged) (*result, error) { return measurePeer(s, opts.peer) }, nil
	}
	path, err := exec.LookPath(opts.program)
	if err != nil {
		return nil, fmt.Errorf("%w; run `go install .`, or give -program", err)
	}
	// The program runs in another folder.
	program, err := filepath.Abs(path)
	return func(s *staged) (*result, error) { return measureClean(s, program) }, err
}
