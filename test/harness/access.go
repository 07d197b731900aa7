package harness

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

// WriteKubeconfig writes a kubeconfig for the apiserver, or for a Proxy, at a URL.
func (c *Cluster) WriteKubeconfig(url, token string) (string, error) {
	return c.WriteFile("kubeconfig-*", fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: local
contexts: [{name: local, context: {cluster: local, user: local}}]
clusters: [{name: local, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: local, user: {token: %q}}]
`, url, c.CAFile(), token))
}

// Token returns a token, good for a week, of a service account, which it creates if need be.
func (c *Cluster) Token(ctx context.Context, namespace, account string) (string, error) {
	if err := c.Apply(ctx, fmt.Sprintf(`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %q, name: %q}}`, namespace, account)); err != nil {
		return "", err
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(7 * 24 * 60 * 60))}}
	issued, err := c.Client.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, account, request, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return issued.Status.Token, nil
}

// TenantToken returns a token that may ask Placement about one namespace, and do nothing else.
// An administrator's token is Config.BearerToken.
func (c *Cluster) TenantToken(ctx context.Context, namespace string) (string, error) {
	err := c.Apply(ctx, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: %[1]q, name: ask-placement}
rules: [{apiGroups: [%[2]s], resources: [%[3]s], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: %[1]q, name: ask-placement}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ask-placement}
subjects: [{kind: ServiceAccount, namespace: %[1]q, name: tenant}]
`, namespace, names.Group, names.AccessResource))
	if err != nil {
		return "", err
	}
	right := authorizationv1.ResourceAttributes{Namespace: namespace, Group: names.Group, Resource: names.AccessResource, Verb: "get"}
	if err := c.AwaitRight(ctx, "system:serviceaccount:"+namespace+":tenant", right); err != nil {
		return "", err
	}
	return c.Token(ctx, namespace, "tenant")
}

// AwaitRight outwaits the authorizer's cache, lest placementd cache a denial.
func (c *Cluster) AwaitRight(ctx context.Context, user string, right authorizationv1.ResourceAttributes) error {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &right}}
	return local.Wait(ctx, "the rights of "+user, func(ctx context.Context) error {
		answer, err := c.Client.AuthorizationV1().SubjectAccessReviews().Create(ctx, review, metav1.CreateOptions{})
		if err == nil && !answer.Status.Allowed {
			return fmt.Errorf("it may not %s %s", right.Verb, right.Resource)
		}
		return err
	})
}
