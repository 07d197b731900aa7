package cluster

import "io"

// maxDepth is far below the decoder's limit, and far past anything that the rules read.
const maxDepth = 1000

// shallow empties the arrays and objects of a JSON stream that lie maxDepth deep.
//
// The apiserver stores an object nested as deep as a Go decoder allows, and then wraps it in a list
// or an event, which no decoder can read. One tenant's values could so stop a cache for everybody.
type shallow struct {
	io.Reader
	depth             int
	inString, escaped bool
}

func (s *shallow) Read(buffer []byte) (int, error) {
	n, err := s.Reader.Read(buffer)
	data, depth, inString, escaped := buffer[:n], s.depth, s.inString, s.escaped
	for i, b := range data {
		if !structural[b] && !escaped && depth < maxDepth {
			continue
		}
		before := depth
		switch {
		case escaped:
			escaped = false
		case b == '"':
			inString = !inString
		case inString:
			escaped = b == '\\'
		case b == '[' || b == '{':
			depth++
		case b == ']' || b == '}':
			depth--
		}
		if min(before, depth) >= maxDepth {
			data[i] = ' '
		}
	}
	s.depth, s.inString, s.escaped = depth, inString, escaped
	return n, err
}

var structural = [256]bool{'"': true, '\\': true, '[': true, ']': true, '{': true, '}': true}
