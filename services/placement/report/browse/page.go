// Package browse lists classes, tenants and applications, from the store.
package browse

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/cozystack/placement/services/placement/fault"
)

// The sizes of a page.
const (
	DefaultPageSize = 100
	MaxPageSize     = 1000
)

// separator sorts before any character of a name, so that keys sort as their parts do.
const separator = "\x00"

type pageRequest interface {
	GetSearch() string
	GetPageSize() int32
	GetPageToken() string
}

// pager picks a page out of items that are offered in the order of their keys. A token is the last
// key of its page, so it holds on any replica, whatever has come or gone since.
type pager struct {
	list, search, after string
	size                int

	total, taken int
	last         string
	more         bool
}

func newPager(list string, request pageRequest) (*pager, error) {
	if request.GetPageSize() < 0 {
		return nil, fault.InvalidRequest.Errorf("page_size is negative")
	}
	token, err := base64.RawURLEncoding.DecodeString(request.GetPageToken())
	after, ours := strings.CutPrefix(string(token), list+separator)
	if err != nil || len(token) > 0 && !ours {
		return nil, fault.InvalidRequest.Errorf("page_token is not from a list of %s; leave it out to start again", list)
	}
	size := min(cmp.Or(int(request.GetPageSize()), DefaultPageSize), MaxPageSize)
	return &pager{list: list, search: strings.ToLower(request.GetSearch()), after: after, size: size}, nil
}

// takes counts an item, and reports whether it belongs on the page.
func (p *pager) takes(name string, keyParts ...string) bool {
	if !strings.Contains(name, p.search) {
		return false
	}
	p.total++
	if p.taken == p.size {
		p.more = true
		return false
	}
	key := strings.Join(keyParts, separator)
	if key <= p.after {
		return false
	}
	p.taken, p.last = p.taken+1, key
	return true
}

// end gives the next page's token, and the size of the whole list.
func (p *pager) end() (string, int32) {
	if !p.more {
		return "", int32(p.total)
	}
	return base64.RawURLEncoding.EncodeToString([]byte(p.list + separator + p.last)), int32(p.total)
}
