package view

import (
	"errors"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

// dryRunsAtOnce leaves half of a tenant's queue to its pods.
const dryRunsAtOnce = 8

// Object reads a whole object.
func (v *View) Object(namespace string, ref state.OwnerRef) ([]byte, error) {
	return v.Reader.Get(v.live(), refTo(namespace, ref))
}

// DryRun gives the apiserver's complaints about each template, or nil if there is no apiserver.
func (v *View) DryRun(namespace string, templates []*corev1.PodTemplateSpec) ([]field.ErrorList, error) {
	complaints := make([]field.ErrorList, len(templates))
	group, ctx := errgroup.WithContext(v.live())
	group.SetLimit(dryRunsAtOnce)
	for i, template := range templates {
		group.Go(func() (err error) {
			complaints[i], err = v.Reader.DryRun(ctx, namespace, template)
			return err
		})
	}
	switch err := group.Wait(); {
	case errors.Is(err, source.ErrNoAPIServer):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return complaints, nil
}
