package admission

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// scanner walks JSON once, and copies nothing that it is not asked for. After its first error it
// reads nothing more, so callers check only at the end.
type scanner struct {
	decoder jsontext.Decoder
	source  bytes.Buffer // The one kind of reader that the decoder reads in place.
	data    []byte
	err     error
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scan calls read with a scanner at the start of data, which must be one JSON value.
func scan(data []byte, read func(*scanner)) error {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.reset(data)
	defer s.reset(nil)
	read(s)
	if s.err == nil && len(bytes.TrimSpace(data[s.offset():])) > 0 {
		return errors.New("more follows the JSON value")
	}
	return s.err
}

func (s *scanner) reset(data []byte) {
	s.source, s.data, s.err = *bytes.NewBuffer(data), data, nil
	// Kubernetes allows both, and looking for repeated names would cost a third of the time.
	s.decoder.Reset(&s.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (s *scanner) offset() int64 { return s.decoder.InputOffset() }

// peek gives the kind of the next value, or 0 after an error.
func (s *scanner) peek() jsontext.Kind {
	if s.err != nil {
		return 0
	}
	kind := s.decoder.PeekKind()
	if kind == 0 {
		s.token()
	}
	return kind
}

func (s *scanner) token() {
	if s.err == nil {
		_, s.err = s.decoder.ReadToken()
	}
}

// raw gives the next value as it is written.
func (s *scanner) raw() (value []byte) {
	if s.err == nil {
		value, s.err = s.decoder.ReadValue()
	}
	return value
}

// capture calls read, and gives the value that it has read as it is written.
func (s *scanner) capture(read func()) []byte {
	start := s.offset()
	read()
	return bytes.TrimLeft(s.data[start:s.offset()], ": \t\r\n")
}

// expect reports whether the next value is of this kind. A null is passed over; anything else is an error.
func (s *scanner) expect(kind jsontext.Kind, name string) bool {
	next := s.peek()
	if next == kind {
		return true
	}
	if s.raw(); s.err == nil && next != 'n' {
		s.err = fmt.Errorf("%.200q is not %s", s.decoder.StackPointer(), name)
	}
	return false
}

// members yields each name of an object, and skips the value unless the loop's body reads it.
func (s *scanner) members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !s.expect('{', "an object") {
			return
		}
		for s.token(); s.peek() == '"'; {
			name := unquote(s.raw())
			before := s.offset()
			if !yield(name) {
				return
			}
			if s.offset() == before {
				s.raw()
			}
		}
		s.token()
	}
}

// items yields the index of each item of a list. The loop's body must read the item.
func (s *scanner) items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !s.expect('[', "a list") {
			return
		}
		s.token()
		for i := 0; s.peek() != ']' && s.err == nil; i++ {
			if !yield(i) {
				return
			}
		}
		s.token()
	}
}

// bytes reads a string without copying it, unless it has escapes.
func (s *scanner) bytes() []byte {
	if !s.expect('"', "a string") {
		return nil
	}
	return unquote(s.raw())
}

// text mends invalid UTF-8, which a protobuf message may not hold.
func (s *scanner) text() string {
	text := s.bytes()
	if !utf8.Valid(text) {
		return string(bytes.Runes(text))
	}
	return string(text)
}

func unquote(quoted []byte) []byte {
	if len(quoted) >= 2 && bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	plain, _ := jsontext.AppendUnquote(nil, quoted) // It mends invalid UTF-8, the only error left.
	return plain
}

// jsonString copies JSON into a string that a protobuf message may hold.
func jsonString(raw []byte) string { return strings.ToValidUTF8(string(raw), "\uFFFD") }

// nestsDeeper reports whether JSON goes past limit levels. It spares the decoder, which recurses.
func nestsDeeper(data []byte, limit int) bool {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= limit {
		return false
	}
	depth := 0
	for i := 0; i < len(data) && depth <= limit; i++ {
		switch data[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return depth > limit
}
