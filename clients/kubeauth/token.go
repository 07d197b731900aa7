// Package kubeauth gets the bearer token with which a user's Kubernetes credentials call placementd.
package kubeauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // The one auth-provider that kubectl still has.
	"k8s.io/client-go/rest"
)

// ErrNoToken is wrapped where the credentials are sound but placementd cannot use them, so that a
// program can add its own way to give a token.
var ErrNoToken = errors.New("placementd needs a Kubernetes bearer token")

// Source gives the token for one call. It fits placement.Config.Token.
type Source = func(context.Context) (string, error)

// Fixed always gives the same token.
func Fixed(token string) Source {
	return func(context.Context) (string, error) { return strings.TrimSpace(token), nil }
}

// FromConfig gives the token that client-go would send to the apiserver: a fixed one, a file's, or
// an exec plugin's, renewed when it expires. It sends nothing to the apiserver. It gets the first
// token at once, so that an interactive login does not run against a call's deadline.
func FromConfig(ctx context.Context, config *rest.Config) (Source, error) {
	if user := config.Impersonate.UserName; user != "" {
		return nil, fmt.Errorf("%w of the user's own, and these credentials impersonate %q", ErrNoToken, user)
	}
	authenticated, err := rest.HTTPWrappersForConfig(config, echo{})
	if err != nil {
		return nil, err
	}
	source := func(ctx context.Context) (string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "/", nil)
		if err != nil {
			return "", err
		}
		response, err := authenticated.RoundTrip(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		token, isBearer := strings.CutPrefix(response.Header.Get("Authorization"), "Bearer ")
		if !isBearer {
			return "", fmt.Errorf("%w, and %s", ErrNoToken, instead(config))
		}
		return token, nil
	}
	if _, err := source(ctx); err != nil {
		return nil, err
	}
	return source, nil
}

// instead says what credentials without a token have.
func instead(config *rest.Config) string {
	switch {
	case config.CertFile != "" || len(config.CertData) > 0:
		return "these credentials have only a client certificate, which only the apiserver can check"
	case config.ExecProvider != nil:
		return fmt.Sprintf("the exec plugin %s gives only a client certificate", config.ExecProvider.Command)
	}
	return "these credentials have none"
}

// echo stands in for the network, and answers with the headers that client-go has set.
type echo struct{}

func (echo) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: request.Header, Body: http.NoBody}, nil
}
