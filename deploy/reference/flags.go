package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/cozystack/placement/test/harness/local"
)

const dashboard = "placement-dashboard"

var subcommand = regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z][a-z]`)

func flags(p *page) error {
	p.paragraph("## Flags")
	p.paragraph("In the chart, add flags with `extraArgs`. The servers export traces as the standard `OTEL_*` variables say.")
	for _, program := range []string{local.Placementd, local.Shim, dashboard, "placementctl"} {
		binary, err := local.Build(program)
		if err != nil {
			return err
		}
		if err := help(p, binary, program); err != nil {
			return err
		}
	}
	return nil
}

// help adds a command's help, and that of the commands under it.
func help(p *page, binary string, words ...string) error {
	args := slices.Concat(words[1:], []string{"--help"})
	if args[0] == "options" {
		args = args[:1] // What it prints is the help.
	}
	command := exec.Command(binary, args...)
	command.Env = []string{} // Some defaults come from the environment.
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	own, _, _ := strings.Cut(string(output), "\nGlobal Flags:")
	p.paragraph("### " + strings.Join(words, " "))
	p.paragraph("```text\n" + strings.TrimRight(own, "\n") + "\n```")
	for _, match := range subcommand.FindAllStringSubmatch(own, -1) {
		if name := match[1]; name != "help" && name != "completion" && name != words[0] {
			if err := help(p, binary, append(slices.Clone(words), name)...); err != nil {
				return err
			}
		}
	}
	return nil
}
