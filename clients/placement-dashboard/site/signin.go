package site

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/cozystack/placement/clients/placement-dashboard/session"
)

type signInPage struct {
	*visit
	Next string
}

func (s *site) signInForm(w http.ResponseWriter, r *http.Request) {
	if s.Insecure {
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	}
	v := newVisit(w, r)
	s.render(v, "sign-in", signInPage{v, localAddress(v.Param("next"))})
}

// askToSignIn shows the form in place of a page, and comes back to that page.
func (s *site) askToSignIn(v *visit) {
	if !v.SignedIn {
		v.Problem = &problem{Code: http.StatusUnauthorized}
	}
	v.SignOut()
	v.SignedIn, v.Status = false, nil
	s.render(v, "sign-in", signInPage{v, localAddress(v.Request.URL.RequestURI())})
}

func (s *site) signIn(w http.ResponseWriter, r *http.Request) {
	v := newVisit(w, r)
	token, err := s.postedToken(v)
	next := localAddress(r.PostForm.Get("next"))
	if err != nil {
		v.Problem = problemOf(err)
		s.render(v, "sign-in", signInPage{v, next})
		return
	}
	v.SignIn(token)
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func (s *site) postedToken(v *visit) (string, error) {
	if err := v.readForm("token", session.MaxTokenBytes); err != nil {
		return "", err
	}
	token, err := session.Clean(v.Request.PostForm.Get("token"))
	if err != nil {
		return "", invalid("%v", err)
	}
	ctx, cancel := context.WithTimeout(v.Request.Context(), cachedTimeout)
	defer cancel()
	_, err = s.status(session.WithToken(ctx, token))
	return token, err
}

func signOut(w http.ResponseWriter, r *http.Request) {
	newVisit(w, r).SignOut()
	http.Redirect(w, r, "/sign-in", http.StatusSeeOther)
}

// localAddress gives the overview for any address that a browser could take for another site's.
// Browsers read a backslash as a slash, and drop the control characters that Parse refuses.
func localAddress(address string) string {
	_, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return "/"
	}
	return address
}
