package gocmd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Line is a command line of go test, go run or go build.
type Line struct {
	Program string
	Verb    string
	Dir     string    // of -C
	Args    Arguments // after the verb, without -C
	Env     []string  // on top of this process's
}

// Flag returns the argument that sets a flag.
func Flag(name, value string) Argument {
	return Argument{name, value, []string{"-" + name + "=" + value}}
}

// An Argument is a flag with its value, or words that go does not read as flags.
type Argument struct {
	Flag, Value string
	Words       []string
}

// Arguments are in the order in which go reads them.
type Arguments []Argument

// valued are the flags of go that may have their value in the next word.
var valued = strings.Fields(`C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler
	count covermode coverpkg coverprofile cpu cpuprofile debug-actiongraph debug-runtime-trace debug-trace exec fuzz
	fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile memprofilerate mod
	modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags
	timeout toolexec trace vet`)

// switches are go's other flags.
var switches = strings.Fields("a artifacts asan benchmem buildvcs c cover failfast fullpath json linkshared modcacherw msan n race short trimpath v work x")

// choosing are the flags that decide which packages and files a build has.
var choosing = strings.Fields("asan mod modfile msan race tags")

// goProgram matches go, and the wrappers of golang.org/dl.
var goProgram = regexp.MustCompile(`^go(1\.[0-9a-z.]+|tip)?(\.exe)?$`)

// Parse reads a command line, which must have one of the given verbs.
func Parse(line []string, verbs ...string) (*Line, error) {
	last := len(verbs) - 1
	want := "go " + strings.Join(verbs[:last], ", go ") + " or go " + verbs[last]
	if len(line) == 0 {
		return nil, errors.New("no command: after --, give " + want)
	}
	if !goProgram.MatchString(filepath.Base(line[0])) {
		return nil, fmt.Errorf("%q is not the go command: a program is instrumented as it is built, so give %s", line[0], want)
	}
	l, words := &Line{Program: line[0]}, line[1:]
	if words = l.takeDir(words); len(words) == 0 || !slices.Contains(verbs, words[0]) {
		return nil, fmt.Errorf("cannot profile %q: give %s", strings.Join(line[:min(len(line), 2)], " "), want)
	}
	l.Verb = words[0]
	l.Args = scan(l.takeDir(words[1:]), l.Verb == "test")
	return l, nil
}

// Words returns the verb and the arguments.
func (l *Line) Words() []string { return append([]string{l.Verb}, l.Args.Words()...) }

// Words returns the arguments as they are typed.
func (args Arguments) Words() (words []string) {
	for _, a := range args {
		words = append(words, a.Words...)
	}
	return words
}

// Runs reports whether the command runs what it builds.
func (l *Line) Runs() bool {
	return l.Verb != "build" && l.Verb != "install" && !slices.ContainsFunc(l.Args, func(a Argument) bool { return a.Flag == "c" && a.Value != "false" })
}

// Packages returns the patterns and files that the command names.
func (l *Line) Packages() (packages []string) {
	for _, a := range l.Args {
		if a.Flag == "" && !strings.HasPrefix(a.Words[0], "-") {
			packages = append(packages, a.Words...)
		}
	}
	if l.Verb == "run" && len(packages) > 0 { // the rest are the program's arguments
		files := slices.IndexFunc(packages, func(word string) bool { return !strings.HasSuffix(word, ".go") })
		if files >= 0 {
			packages = packages[:max(files, 1)]
		}
	}
	return packages
}

// Split returns exactly the packages that go will build, and how many of Args it reads. The rest
// are the program's. It fails if an unknown flag leaves that in doubt.
func (l *Line) Split() (packages []string, read int, err error) {
	var unknown string
	for i, a := range l.Args {
		name := strings.TrimPrefix(a.Flag, "test.")
		switch word := a.Words[0]; {
		case a.Flag != "":
			if !slices.Contains(valued, name) && !slices.Contains(switches, name) {
				unknown = word
			}
		case unknown != "" && packages == nil && (l.Verb != "test" || !strings.HasPrefix(word, "-")):
			return nil, 0, fmt.Errorf("repool does not know the flag %s, so it cannot tell which words are packages", unknown)
		case l.Verb != "test":
			rest := Line{Verb: l.Verb, Args: Arguments{{Words: a.Words}}}
			if word == "--" {
				rest.Args[0].Words = a.Words[1:]
			}
			if len(rest.Args[0].Words) == 0 {
				return nil, i, nil
			}
			return rest.Packages(), i, nil
		case strings.HasPrefix(word, "-"): // -args, or --
			return packages, i, nil
		case packages == nil || i > 0 && l.Args[i-1].Flag == "" && l.Args[i-1].Words[0] == packages[len(packages)-1]:
			packages = append(packages, word)
		case l.Args[i-1].Words[0] != unknown || strings.Contains(unknown, "="): // or else it may be that flag's value
			return packages, i, nil
		}
	}
	return packages, len(l.Args), nil
}

// Go finds the go command of l, set up to see the packages that l sees.
func (l *Line) Go(ctx context.Context) (*Go, error) {
	g, err := Find(ctx, l.Program, l.Dir)
	if err != nil {
		return nil, err
	}
	g.Env = l.Env
	for _, a := range l.Args {
		if slices.Contains(choosing, a.Flag) {
			g.Flags = append(g.Flags, a.Words...)
		}
	}
	g.Overlay, err = readOverlay(l.Dir, slices.Concat(g.Defaults(), l.Args).Last("overlay"))
	return g, err
}

// takeDir takes a -C flag, which is always the first.
func (l *Line) takeDir(words []string) []string {
	if args := scan(words, false); len(args) > 0 && args[0].Flag == "C" {
		l.Dir = args[0].Value
		return words[len(args[0].Words):]
	}
	return words
}

// scan finds go's flags. Only go test reads them after a package too.
func scan(words []string, afterPackages bool) (args Arguments) {
	for len(words) > 0 {
		name, isFlag := strings.CutPrefix(words[0], "-")
		name, value, hasValue := strings.Cut(strings.TrimPrefix(name, "-"), "=")
		n := 1
		switch {
		case words[0] == "--", isFlag && name == "args", !isFlag && !afterPackages:
			return append(args, Argument{Words: words})
		case !isFlag:
			name = ""
		case !hasValue && slices.Contains(valued, strings.TrimPrefix(name, "test.")):
			if len(words) == 1 { // go will say what is missing
				return append(args, Argument{Words: words})
			}
			n, value = 2, words[1]
		}
		args = append(args, Argument{name, value, words[:n]})
		words = words[n:]
	}
	return args
}

// goflagsWord matches a word of GOFLAGS, where quotes may go only round a whole one.
var goflagsWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// Defaults returns the flags in GOFLAGS.
func (g *Go) Defaults() Arguments {
	var words []string
	for _, match := range goflagsWord.FindAllStringSubmatch(g.GOFLAGS, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return scan(words, true)
}

// Last returns the value that a flag ends up with.
func (args Arguments) Last(flag string) (value string) {
	for _, a := range args {
		if a.Flag == flag {
			value = a.Value
		}
	}
	return value
}
