package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/test/harness/local"
)

func TestTheExampleWorkloadsEndUpRunningOnTheNodesOfTheirClasses(t *testing.T) {
	stack, err := start(t.Context(), local.ForTest(t), io.Discard)
	local.Check(t, err)
	var kubelets sync.WaitGroup
	t.Cleanup(kubelets.Wait)
	kubelets.Go(func() { actAsKubelets(t.Context(), stack.Client) })

	local.Eventually(t, "the trainer to run on a GPU node", func(ctx context.Context) error {
		pods, err := stack.Client.CoreV1().Pods("tenant-research").List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Running"})
		if err == nil && (len(pods.Items) != 1 || !strings.HasPrefix(pods.Items[0].Spec.NodeName, "gpu-")) {
			return fmt.Errorf("the running pods are %v", pods.Items)
		}
		return err
	})
}
