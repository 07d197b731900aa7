package cluster

// The requests that are POSTs, and yet write nothing: dry runs and access reviews.

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/services/placement/fault"
)

// DryRun implements source.Reader. A PodTemplate gets a Pod's validation without its admission,
// quotas and webhooks.
func (r *reader) DryRun(ctx context.Context, namespace string, template *corev1.PodTemplateSpec) (field.ErrorList, error) {
	object := corev1.PodTemplate{ObjectMeta: metav1.ObjectMeta{GenerateName: "placement-dry-run-"}, Template: *template}
	err := r.post(ctx, r.client.Post().AbsPath("/api/v1").Namespace(namespace).Resource("podtemplates").Param("dryRun", metav1.DryRunAll), &object)
	status, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case answered && apierrors.IsInvalid(err) && status.ErrStatus.Details != nil && len(status.ErrStatus.Details.Causes) > 0:
		var errs field.ErrorList
		for _, cause := range status.ErrStatus.Details.Causes {
			errs = append(errs, &field.Error{Type: field.ErrorType(cause.Type), Field: strings.TrimPrefix(cause.Field, "template."), Detail: cause.Message})
		}
		return errs, nil
	case answered && !apierrors.IsForbidden(err):
		// The message may quote the pod, and errors are logged.
		return nil, fault.ReadFailed.Errorf("the dry run of a PodTemplate failed with status %d %s", status.ErrStatus.Code, status.ErrStatus.Reason)
	}
	return nil, readFailure(err, "the result of a dry run")
}

// ReviewToken gives the user whose token this is, or nil if it is nobody's.
func (r *reader) ReviewToken(ctx context.Context, token string) (*authenticationv1.UserInfo, error) {
	review := authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	err := r.post(ctx, r.client.Post().AbsPath("/apis/authentication.k8s.io/v1/tokenreviews"), &review)
	if err != nil || !review.Status.Authenticated {
		return nil, readFailure(err, "the result of a TokenReview")
	}
	return &review.Status.User, nil
}

// ReviewAccess reports whether RBAC, or whatever else authorizes, lets a user do something.
func (r *reader) ReviewAccess(ctx context.Context, user *authenticationv1.UserInfo, action authorizationv1.ResourceAttributes) (bool, error) {
	review := authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{}, ResourceAttributes: &action,
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	err := r.post(ctx, r.client.Post().AbsPath("/apis/authorization.k8s.io/v1/subjectaccessreviews"), &review)
	return review.Status.Allowed, readFailure(err, "the result of a SubjectAccessReview")
}

// post sends object, and reads the answer back into it.
func (r *reader) post(ctx context.Context, request *rest.Request, object any) error {
	data, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return r.inTurn(ctx, func() error {
		answer, err := body(request.SetHeader("Content-Type", "application/json").Body(data).Do(ctx))
		if err != nil {
			return err
		}
		return json.Unmarshal(answer, object)
	})
}
