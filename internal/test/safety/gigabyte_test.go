package safety

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/adler32"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// writeGigabyteOfZeros puts that blob into a bare repository, and returns its ID. Git would spend many seconds
// hashing and compressing it. Here the ID is known, and one compressed megabyte is repeated.
func writeGigabyteOfZeros(t *testing.T, r *testrepo.Repo) string {
	const id = "4fce05a4e4ed8cefef2d99f32c519b2fd7841b74"
	is := is.New(t)
	header := []byte("blob 1073741824\x00")
	megabyte := make([]byte, 1<<20)

	var buffer bytes.Buffer
	compressor := zlib.NewWriter(&buffer)
	compress := func(data []byte) []byte {
		_, err := compressor.Write(data)
		is.NoErr(err)
		is.NoErr(compressor.Flush())
		defer buffer.Reset()
		return bytes.Clone(buffer.Bytes())
	}
	object := append(compress(header), compress(megabyte)...)
	// The second megabyte refers back only to zeros, so it can stand for all the rest.
	object = append(object, bytes.Repeat(compress(megabyte), 1023)...)

	checksum := adler32.New()
	checksum.Write(header)
	for range 1024 {
		checksum.Write(megabyte)
	}
	is.NoErr(compressor.Close())
	lastBlock := buffer.Bytes()[:buffer.Len()-adler32.Size]
	object = binary.BigEndian.AppendUint32(append(object, lastBlock...), checksum.Sum32())

	r.Write("objects/"+id[:2]+"/"+id[2:], string(object))
	return id
}
