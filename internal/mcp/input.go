package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

const (
	maxMessage = 16 << 20
	parseError = `{"jsonrpc":"2.0","id":null,` +
		`"error":{"code":-32700,"message":"a line was not JSON, and was passed over"}}` + "\n"
)

// onlyJSON passes on the lines of in that are JSON, and answers the others on out. The SDK would hang up at one.
func onlyJSON(in io.Reader, out io.Writer) io.ReadCloser {
	messages, sink := io.Pipe()
	go func() {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxMessage)
		var err error
		for err == nil && lines.Scan() {
			switch line := bytes.TrimSpace(files.TrimBOM(lines.Bytes())); {
			case json.Valid(line):
				_, err = sink.Write(append(bytes.Clone(line), '\n'))
			case len(line) > 0:
				_, err = io.WriteString(out, parseError)
			}
		}
		sink.CloseWithError(lines.Err())
	}()
	return messages
}
