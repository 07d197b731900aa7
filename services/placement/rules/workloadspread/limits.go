package workloadspread

import (
	"bytes"
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/state"
)

// A pod is built for each subset that has a patch, out of that subset and the target's template.
const (
	// MaxSubsets bounds the dry runs that one review can cause.
	MaxSubsets = 256
	// MaxPodItems bounds the list items of one pod: a strategic merge takes the square of their number.
	MaxPodItems = 2000
	// MaxTotalItems and MaxTotalBytes bound the time and memory for all the pods together.
	MaxTotalItems = 32_000
	MaxTotalBytes = 16 << 20
)

func checkSize(subject string, template *corev1.Pod, subsets []subset) error {
	data, err := json.Marshal(template)
	if err != nil {
		return err
	}
	templateItems, totalItems, totalBytes := listItems(data), 0, 0
	for _, s := range subsets {
		if !s.hasPatch() {
			continue
		}
		items := templateItems + listItems(s.text)
		if items > MaxPodItems {
			return fault.LimitExceeded.Errorf("%s: %s and its target's template have %d list items; the most is %d", subject, s.path, items, MaxPodItems)
		}
		totalItems, totalBytes = totalItems+items, totalBytes+len(data)+len(s.text)
	}
	if totalItems > MaxTotalItems || totalBytes > MaxTotalBytes {
		return fault.LimitExceeded.Errorf("%s: its patched pods come to %d list items and %d MiB; the most is %d and %d MiB, so patch fewer subsets",
			subject, totalItems, totalBytes>>20, MaxTotalItems, MaxTotalBytes>>20)
	}
	return nil
}

// listItems adds up the lengths of the lists in a JSON value, at any depth.
func listItems(data []byte) (items int) {
	for in := jsontext.NewDecoder(bytes.NewBuffer(data), state.Lenient); ; {
		if in.PeekKind() == ']' {
			_, length := in.StackIndex(in.StackDepth())
			items += int(length)
		}
		if _, err := in.ReadToken(); err != nil {
			return items
		}
	}
}
