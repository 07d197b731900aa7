// Package session finds the visitor's Kubernetes token, and keeps what must last from one page to
// the next. All of that is in the browser, so any replica serves any visitor.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// MaxTokenBytes fits an OIDC token with some hundreds of groups.
const MaxTokenBytes = 16 << 10

type tokenKey struct{}

// WithToken makes the calls of a context carry a token.
func WithToken(ctx context.Context, token string) context.Context {
	return context.WithValue(ctx, tokenKey{}, token)
}

// Token is the client's token source.
func Token(ctx context.Context) (string, error) {
	token, _ := ctx.Value(tokenKey{}).(string)
	return token, nil
}

// FromProxy gives the token that oauth2-proxy has put in a header, if any. The ID token comes
// before the access token, as it is the one that an apiserver is meant to take. Nothing here is
// trusted: placementd has the apiserver review the token.
func FromProxy(r *http.Request) string {
	token, _ := cutBearer(r.Header.Get("Authorization"))
	return cmp.Or(token, r.Header.Get("X-Forwarded-Access-Token"), r.Header.Get("X-Auth-Request-Access-Token"))
}

// Clean takes off what gets copied along with a token, and refuses what cannot be one.
func Clean(pasted string) (string, error) {
	token := strings.TrimSpace(strings.TrimPrefix(pasted, "\ufeff"))
	if bare, found := cutBearer(token); found {
		token = bare
	}
	switch {
	case token == "":
		return "", errors.New("the token is empty")
	case len(url.QueryEscape(token)) > MaxTokenBytes:
		return "", fmt.Errorf("the token is longer than %d KiB", MaxTokenBytes>>10)
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", errors.New("the token has a space or a character outside ASCII; paste the token alone, on one line")
	}
	return token, nil
}

func cutBearer(credentials string) (string, bool) {
	scheme, token, found := strings.Cut(credentials, " ")
	if !found || !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimSpace(token), true
}
