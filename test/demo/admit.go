package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

const width = 100

// admit takes a new object in tenant-acme through both webhooks, and prints what becomes of it.
func admit(ctx context.Context, out io.Writer, product *local.Product, manifest string) error {
	request, err := local.NewRequest("tenant-acme", []byte(manifest), nil)
	if err != nil {
		return err
	}
	result, err := product.Admit(ctx, request, "/mutate", "/validate")
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		say(out, "warning", warning)
	}
	if result.Refusal != nil {
		say(out, "refused", fmt.Sprint(result.Refusal.Code, " ", result.Refusal.Message))
		return nil
	}
	var pod corev1.Pod
	if err := json.Unmarshal(result.Object, &pod); err != nil {
		return err
	}
	say(out, "allowed", fmt.Sprintf("class %s, from the %s; schedulerName %s", pod.Annotations[names.Class], result.Audit["source"], pod.Spec.SchedulerName))
	return nil
}

// say prints text beside a label, wrapped to the screen.
func say(out io.Writer, label, text string) {
	line := fmt.Sprintf("   %-8s", label)
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) >= width {
			fmt.Fprintln(out, line)
			line = fmt.Sprintf("   %-8s", "")
		}
		line += " " + word
	}
	fmt.Fprintln(out, line)
}
