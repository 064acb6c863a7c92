package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/repool-go/repool/cmd/repool/vet"
	"github.com/repool-go/repool/internal/released"
)

func repool(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := run(t.Context(), args, nil, &stdout, &stderr); status != 0 {
		t.Fatalf("repool %q: status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func TestReleasedCommandLine(t *testing.T) {
	var names []string
	for _, cmd := range command().Commands() {
		names = append(names, cmd.Name())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			name := cmd.Name() + " --" + f.Name
			if takesValue := f.NoOptDefVal == ""; takesValue {
				name += fmt.Sprintf("=%q", f.DefValue)
			}
			names = append(names, name)
		})
		if cmd.ValidArgsFunction == nil {
			continue
		}
		args, _ := cmd.ValidArgsFunction(cmd, nil, "")
		for _, arg := range args {
			names = append(names, cmd.Name()+" "+arg)
		}
	}
	for _, analyzer := range vet.All() {
		names = append(names, "vet check "+analyzer.Name)
	}
	released.Check(t, "../../api/command.txt", names)
}

func TestHelpHasExamplesThatParse(t *testing.T) {
	for _, cmd := range append(command().Commands(), command()) {
		if help := repool(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...); !strings.Contains(help, "Examples:\n  "+cmd.CommandPath()) {
			t.Errorf("no example in:\n%s", help)
		}
		for line := range strings.Lines(cmd.Example) {
			if words := strings.Fields(line); words[0] == "repool" {
				sub, args, err := command().Find(words[1:])
				if err == nil {
					err = sub.ParseFlags(args)
				}
				if err != nil {
					t.Errorf("%s: %v", line, err)
				}
			}
		}
	}
}

func TestVersion(t *testing.T) {
	got := repool(t, "version")
	if !regexp.MustCompile(`^repool \S+ go1\.\S+ \w+/\w+\n$`).MatchString(got) || repool(t, "--version") != got {
		t.Errorf("got %q and %q", got, repool(t, "--version"))
	}
}

func TestCompletion(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if script := repool(t, "completion", shell); !strings.Contains(script, "__complete") {
			t.Errorf("%s: %s", shell, script)
		}
	}
	const noFiles = ":4"
	for typed, want := range map[string]string{"pro": "profile", "bench sat": "saturation", "bench gc sat": "saturation", "vet --f": "--fix", "tune --rate 5": noFiles} {
		if offered := strings.Fields(repool(t, append([]string{"__complete"}, strings.Fields(typed)...)...)); !slices.Contains(offered, want) {
			t.Errorf("%q offers %q", typed, offered)
		}
	}
}
