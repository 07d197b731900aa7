package server

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"
)

// AddFlags adds the flags that change how the rules decide.
func (s *Settings) AddFlags(flags *pflag.FlagSet) {
	flags.Var((*deliveryFlag)(&s.Delivery.Inline), "delivery", `"scheduler" sends pods to cozystack-scheduler; "inline" merges the class into the pod, for any scheduler`)
	flags.StringSliceVar(&s.Delivery.InlineSchedulers, "inline-schedulers", s.Delivery.InlineSchedulers, "schedulers whose pods always get their class inline")
	flags.StringSliceVar(&s.Exempt, "exempt-namespaces", s.Exempt, "namespaces that the webhooks leave out by name, so that audit, preview and check do too")
	flags.StringSliceVar(&s.Hami.GPU.Words, "hami-gpu-policies", s.Hami.GPU.Words, "words that "+s.Hami.GPU.Key+" may hold")
	flags.StringSliceVar(&s.Hami.Node.Words, "hami-node-policies", s.Hami.Node.Words, "words that "+s.Hami.Node.Key+" may hold")
	flags.StringVar(&s.Hami.GPU.Default, "hami-default-gpu-policy", s.Hami.GPU.Default, "the GPU policy that HAMi is configured with")
	flags.StringVar(&s.Hami.Node.Default, "hami-default-node-policy", s.Hami.Node.Default, "the node policy that HAMi is configured with")
}

// Validate catches settings that contradict each other.
func (s *Settings) Validate() error {
	for _, policy := range s.Hami.Policies() {
		if _, valid := policy.Parse(policy.Default); !valid {
			return fmt.Errorf("the default for %s: %s", policy.Key, policy.Complaint(policy.Default))
		}
	}
	return nil
}

// deliveryFlag is true for inline.
type deliveryFlag bool

func (*deliveryFlag) Type() string { return "mode" }

func (d *deliveryFlag) String() string {
	if *d {
		return "inline"
	}
	return "scheduler"
}

func (d *deliveryFlag) Set(value string) error {
	if value != "inline" && value != "scheduler" {
		return errors.New(`use "scheduler" or "inline"`)
	}
	*d = value == "inline"
	return nil
}
