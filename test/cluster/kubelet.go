package main

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
)

const (
	nodeStatus = `{"status": {"capacity": {"pods": "1000", "cpu": "64", "memory": "256Gi"}, "conditions": [{"type": "Ready", "status": "True"}]}}`
	podStatus  = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
)

// actAsKubelets does the least that lets kubectl and the controllers carry on: nodes become ready,
// bound pods are called running, and deleted ones go away. What fails is tried in the next round.
func actAsKubelets(ctx context.Context, client kubernetes.Interface) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		nodes, nodesErr := client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		pods, podsErr := client.CoreV1().Pods("").List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName!="})
		if errors.Join(nodesErr, podsErr) != nil {
			return
		}
		for _, node := range nodes.Items {
			if node.Status.Capacity == nil {
				_, _ = client.CoreV1().Nodes().PatchStatus(ctx, node.Name, []byte(nodeStatus))
			}
		}
		for _, pod := range pods.Items {
			switch pods := client.CoreV1().Pods(pod.Namespace); {
			case pod.DeletionTimestamp != nil:
				_ = pods.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: &metav1.Preconditions{UID: &pod.UID}})
			case pod.Status.Phase == corev1.PodPending:
				_, _ = pods.Patch(ctx, pod.Name, types.StrategicMergePatchType, []byte(podStatus), metav1.PatchOptions{}, "status")
			}
		}
	}, 500*time.Millisecond)
}
