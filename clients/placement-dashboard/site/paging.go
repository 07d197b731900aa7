package site

import (
	"maps"
	"strconv"
)

const pageSize = 50

// pager says where a page is in its list. The address carries placementd's token as "page", and
// the number of rows before the page as "skip".
type pager struct {
	From, To, Total int32
	First, Next     string
}

type paged interface {
	GetNextPageToken() string
	GetTotal() int32
}

func (v *visit) skipped() int32 {
	rows, _ := strconv.ParseUint(v.Param("skip"), 10, 30)
	return int32(rows)
}

func (v *visit) pagerOf(list paged, rows int) pager {
	return v.pager(rows, list.GetTotal(), list.GetNextPageToken() != "", list.GetNextPageToken())
}

func (v *visit) pager(rows int, total int32, more bool, token string) pager {
	p := pager{From: v.skipped() + 1, To: v.skipped() + int32(rows), Total: total}
	query := maps.Clone(v.query)
	query.Del("page")
	query.Del("skip")
	if len(query) < len(v.query) {
		p.First = v.Request.URL.EscapedPath() + "?" + query.Encode()
	}
	if token != "" {
		query.Set("page", token)
	}
	if more {
		query.Set("skip", strconv.Itoa(int(p.To)))
		p.Next = v.Request.URL.EscapedPath() + "?" + query.Encode()
	}
	return p
}
