package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

const width = 100

// admit takes a new object in tenant-acme through both webhooks, and prints what becomes of it.
func admit(ctx context.Context, out io.Writer, product *local.Product, manifest string) error {
	object, source := []byte(manifest), ""
	for _, path := range []string{"/mutate", "/validate"} {
		request, err := local.NewRequest("tenant-acme", object, nil)
		if err != nil {
			return err
		}
		response, err := product.Review(ctx, path, request)
		if err != nil {
			return err
		}
		for _, warning := range response.Warnings {
			say(out, "warning", warning)
		}
		if !response.Allowed {
			say(out, "refused", fmt.Sprint(response.Result.Code, " ", response.Result.Message))
			return nil
		}
		if response.Patch == nil {
			continue
		}
		patch, err := jsonpatch.DecodePatch(response.Patch)
		if err != nil {
			return err
		}
		if object, err = patch.Apply(object); err != nil {
			return err
		}
		source = response.AuditAnnotations["source"]
	}
	var pod corev1.Pod
	if err := json.Unmarshal(object, &pod); err != nil {
		return err
	}
	say(out, "allowed", fmt.Sprintf("class %s, from the %s; schedulerName %s", pod.Annotations[names.Class], source, pod.Spec.SchedulerName))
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
