package session

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const (
	// partBytes leaves room for the name in the 4,096 bytes that a browser keeps of a cookie.
	partBytes    = 3800
	maxParts     = MaxTokenBytes/partBytes + 1
	tenantCookie = "placement-tenant"
)

// Cookies are one request's, and last until the browser closes.
type Cookies struct {
	Response http.ResponseWriter
	Request  *http.Request
}

// Token gives the token that the visitor signed in with, if any.
func (c Cookies) Token() string {
	var escaped strings.Builder
	for i := range maxParts {
		escaped.WriteString(c.get(tokenCookie(i)))
	}
	token, _ := url.QueryUnescape(escaped.String())
	return token
}

// SignIn stores a token that has passed Clean, and leaves nothing of the visitor before.
func (c Cookies) SignIn(token string) {
	rest := url.QueryEscape(token)
	for i := range maxParts {
		size := min(len(rest), partBytes)
		c.set(tokenCookie(i), rest[:size])
		rest = rest[size:]
	}
	c.set(tenantCookie, "")
}

// SignOut removes every cookie.
func (c Cookies) SignOut() { c.SignIn("") }

// Tenant is the namespace last given to SetTenant. It grants nothing.
func (c Cookies) Tenant() string { return c.get(tenantCookie) }

// SetTenant remembers a namespace for a visitor who cannot list any.
func (c Cookies) SetTenant(namespace string) { c.set(tenantCookie, namespace) }

func tokenCookie(part int) string { return "placement-token-" + strconv.Itoa(part) }

func (c Cookies) get(name string) string {
	cookie, err := c.Request.Cookie(c.prefix() + name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// set removes the cookie if the value is empty.
func (c Cookies) set(name, value string) {
	if value == c.get(name) {
		return
	}
	cookie := &http.Cookie{
		Name: c.prefix() + name, Value: value, Path: "/",
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: c.overHTTPS() || strings.HasPrefix(c.Request.Header.Get("Origin"), "https:"),
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(c.Response, cookie)
}

// prefix stops a sibling subdomain, which in Cozystack may be a tenant's, from planting a cookie.
// Browsers take it only over HTTPS.
func (c Cookies) prefix() string {
	if c.overHTTPS() {
		return "__Host-"
	}
	return ""
}

func (c Cookies) overHTTPS() bool {
	return c.Request.TLS != nil || strings.HasPrefix(c.Request.Header.Get("X-Forwarded-Proto"), "https")
}
