package ship_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/platform/certs"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func (r *release) as(account string) kubernetes.Interface {
	config := rest.CopyConfig(r.Config)
	config.Impersonate.UserName = "system:serviceaccount:" + home + ":" + account
	return kubernetes.NewForConfigOrDie(config)
}

// rights lists "verb resource" for all that an account may do beyond what every account may.
func (r *release) rights(t *testing.T, account string) []string {
	t.Helper()
	list := func(account string) (rights []string) {
		review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: home}}
		review, err := r.as(account).AuthorizationV1().SelfSubjectRulesReviews().Create(t.Context(), review, metav1.CreateOptions{})
		local.Check(t, err)
		for _, rule := range review.Status.ResourceRules {
			for _, verb := range rule.Verbs {
				for _, resource := range rule.Resources {
					rights = append(rights, fmt.Sprintf("%s %s.%s", verb, resource, rule.APIGroups[0]))
				}
			}
		}
		return rights
	}
	common := list("nobody")
	return slices.DeleteFunc(list(account), func(right string) bool { return slices.Contains(common, right) })
}

func TestPlacementdReadsNoSecretAndStoresNothingAndTheOthersHaveNoRights(t *testing.T) {
	r := shared(t, "enforce")
	for _, account := range []string{local.Shim, dashboard} {
		if rights := r.rights(t, account); len(rights) > 0 {
			t.Errorf("%s may %v", account, rights)
		}
	}
	harmless := regexp.MustCompile(`^(get|list|watch) ([a-z0-9]+\.[^*]*|\*\.apps\.cozystack\.io)$`)
	others := slices.DeleteFunc(r.rights(t, local.Placementd), func(right string) bool {
		return harmless.MatchString(right) && !strings.Contains(right, "secret")
	})
	slices.Sort(others)
	want := []string{"create podtemplates.", "create subjectaccessreviews.authorization.k8s.io", "create tokenreviews.authentication.k8s.io"}
	if diff := cmp.Diff(want, others); diff != "" {
		t.Errorf("placementd's rights, plain reads aside (-want +got):\n%s", diff)
	}

	template := &corev1.PodTemplate{ObjectMeta: metav1.ObjectMeta{Name: "stored"}, Template: corev1.PodTemplateSpec{Spec: plainPod().Spec}}
	_, err := r.as(local.Placementd).CoreV1().PodTemplates(home).Create(t.Context(), template, metav1.CreateOptions{})
	wantRefusal(t, err, "only as a dry run")
}

func TestAnOwnerOfAnUnknownKindIsRefusedWithTheRoleToExtend(t *testing.T) {
	r := shared(t, "enforce")
	r.addTenant(t, "tenant-widgets")
	r.MustApply(t, harness.StandInCRD("example.com", "Widget", "v1"),
		`{apiVersion: example.com/v1, kind: Widget, metadata: {namespace: tenant-widgets, name: w, labels: {helm.toolkit.fluxcd.io/name: postgres-db}}}`)
	widgets, err := r.Resource(t.Context(), "example.com/v1", "Widget", "tenant-widgets")
	local.Check(t, err)
	widget, err := widgets.Get(t.Context(), "w", metav1.GetOptions{})
	local.Check(t, err)
	pod := plainPod()
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(widget, widget.GroupVersionKind())}
	wantRefusal(t, r.createOnce(t.Context(), "tenant-widgets", pod), "ClusterRole "+names.OwnerReaderRole)

	r.MustApply(t, `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: placement-widgets, labels: {`+names.OwnerReaderLabel+`: "true"}}
rules: [{apiGroups: [example.com], resources: [widgets], verbs: [get, list]}]`)
	local.Eventually(t, "the role to be aggregated", func(ctx context.Context) error { return r.createOnce(ctx, "tenant-widgets", pod) })
	r.wantClass(t, "tenant-widgets", pod, "gpu")
}

func TestTheViewerRoleLetsATenantAskAboutItsOwnNamespaceOnly(t *testing.T) {
	r := shared(t, "enforce")
	r.addTenant(t, "tenant-viewer")
	r.MustApply(t, `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: tenant-viewer, name: view}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: placement-viewer}
subjects: [{kind: ServiceAccount, namespace: tenant-viewer, name: user}]`)
	token, err := r.Token(t.Context(), "tenant-viewer", "user")
	local.Check(t, err)
	client, err := r.Dial(placement.Config{
		Server: r.programs[local.Placementd].Address, TLS: certs.Files{CA: r.CAFile()},
		Token: func(context.Context) (string, error) { return token, nil },
	})
	local.Check(t, err)
	local.Eventually(t, "an answer about its own namespace", func(ctx context.Context) error {
		_, err := client.ResolveClass(ctx, &pb.ResolveClassRequest{Namespace: "tenant-viewer"})
		return err
	})
	_, err = client.ResolveClass(t.Context(), &pb.ResolveClassRequest{Namespace: home})
	wantRefusal(t, err, "may not ask")
}
