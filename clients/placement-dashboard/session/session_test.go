package session_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/cozystack/placement/clients/placement-dashboard/session"
)

func TestAPastedTokenIsCleanedOrRefused(t *testing.T) {
	for pasted, want := range map[string]string{
		"a.b.c":                   "a.b.c",
		"\ufeff Bearer a.b.c\r\n": "a.b.c",
		" ":                       "",
		"a.b\n.c":                 "",
		"a.b.…":                   "",
		strings.Repeat("a", session.MaxTokenBytes+1): "",
	} {
		if got, err := session.Clean(pasted); got != want || (err != nil) != (want == "") {
			t.Errorf("%.20q: got %.20q, %v; want %q", pasted, got, err, want)
		}
	}
}

func TestEachTokenReplacesTheLastInCookiesThatABrowserKeeps(t *testing.T) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	site := &url.URL{Scheme: "https", Host: "dashboard.example.com"}
	next := func(response http.ResponseWriter) session.Cookies {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.Header.Set("X-Forwarded-Proto", "https")
		for _, cookie := range jar.Cookies(site) {
			request.AddCookie(cookie)
		}
		return session.Cookies{Response: response, Request: request}
	}
	for _, token := range []string{strings.Repeat("a", session.MaxTokenBytes), `short;"odd"+/=`, ""} {
		response := httptest.NewRecorder()
		next(response).SignIn(token)
		cookies := response.Result().Cookies()
		for _, cookie := range cookies {
			if len(cookie.String()) > 4096 || !cookie.HttpOnly || !cookie.Secure || !strings.HasPrefix(cookie.Name, "__Host-") {
				t.Errorf("cookie %s: %d bytes, HttpOnly %t, Secure %t", cookie.Name, len(cookie.String()), cookie.HttpOnly, cookie.Secure)
			}
		}
		jar.SetCookies(site, cookies)
		if got := next(nil).Token(); got != token {
			t.Errorf("got %d bytes, %.20q; want %d, %.20q", len(got), got, len(token), token)
		}
	}
}
