package site

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/cozystack/placement/clients/placement-dashboard/session"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// visit is one request for a page. Every page's data embeds it.
type visit struct {
	session.Cookies
	query url.Values
	// Status is nil until placementd has said who is asking.
	Status *pb.GetStatusResponse
	// Namespace is what the page is about; empty for the whole cluster.
	Namespace string
	// SignedIn is true if the token is from the sign-in form, so that the dashboard can forget it.
	SignedIn bool
	Problem  *problem
}

// A loader gathers the data for a page's template. If it fails with data, the page is shown with
// the problem in it, so that a form keeps what was typed.
type loader func(context.Context, *visit) (data any, err error)

func newVisit(w http.ResponseWriter, r *http.Request) *visit {
	return &visit{Cookies: session.Cookies{Response: w, Request: r}, query: r.URL.Query()}
}

func (s *site) page(template string, timeout time.Duration, load loader) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := newVisit(w, r)
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()

		var data any
		ctx, err := s.admit(ctx, v)
		if err == nil {
			data, err = load(ctx, v)
		}
		v.Problem = problemOf(err)
		if v.code() >= http.StatusInternalServerError && r.Context().Err() == nil {
			slog.WarnContext(ctx, "a page failed", "route", r.Pattern, "code", status.Code(err).String())
		}
		switch {
		case v.code() == http.StatusUnauthorized && session.FromProxy(r) == "":
			s.askToSignIn(v)
		case data == nil:
			s.render(v, "problem", v)
		default:
			s.render(v, template, data)
		}
	})
}

// admit learns who is asking and about what, and returns the context in which to ask for them.
func (s *site) admit(ctx context.Context, v *visit) (_ context.Context, err error) {
	if !s.Insecure {
		token := session.FromProxy(v.Request)
		if token == "" {
			token = v.Token()
			v.SignedIn = token != ""
		}
		if token, err = session.Clean(token); err != nil {
			return ctx, status.Error(codes.Unauthenticated, err.Error())
		}
		ctx = session.WithToken(ctx, token)
	}
	if v.Status, err = s.status(ctx); err != nil {
		return ctx, err
	}
	if address, _ := url.PathUnescape(v.Request.URL.RequestURI()); !utf8.ValidString(address) {
		return ctx, invalid("the address is not valid UTF-8")
	}
	v.setNamespace(cmp.Or(v.Request.PathValue("namespace"), v.Param("namespace")))
	return ctx, nil
}

func (s *site) status(ctx context.Context) (*pb.GetStatusResponse, error) {
	answer, err := s.Service.GetStatus(ctx, &pb.GetStatusRequest{})
	if status.Code(err) == codes.Unavailable {
		return s.AnyReplica.GetStatus(ctx, &pb.GetStatusRequest{})
	}
	return answer, err
}

// setNamespace falls back, for a visitor who cannot ask about the whole cluster, on the tenant that
// they last opened, and then on their service account's.
func (v *visit) setNamespace(asked string) {
	v.Namespace = asked
	if asked != "" || v.Admin() {
		return
	}
	if account, found := strings.CutPrefix(v.Status.GetUser(), "system:serviceaccount:"); found {
		v.Namespace, _, _ = strings.Cut(account, ":")
	}
	v.Namespace = cmp.Or(v.Tenant(), v.Namespace)
}

// Admin reports whether the visitor may ask about the whole cluster. It decides only what is
// offered: placementd decides what is answered.
func (v *visit) Admin() bool { return v.Status.GetClusterWide() }

// Param is a query parameter, trimmed.
func (v *visit) Param(name string) string { return strings.TrimSpace(v.query.Get(name)) }

func (v *visit) code() int {
	if v.Problem == nil {
		return http.StatusOK
	}
	return v.Problem.Code
}
