package instrument

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Command is a command line of go test, go run or go build.
type Command struct {
	program string
	verb    string
	dir     string     // of -C
	args    []argument // after the verb, without -C
}

// An argument is a flag with its value, or words that go does not read as flags.
type argument struct {
	flag, value string
	words       []string
}

// valued are the flags of go that may have their value in the next word.
var valued = strings.Fields(`C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler
	count covermode coverpkg coverprofile cpu cpuprofile debug-actiongraph debug-runtime-trace debug-trace exec fuzz
	fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile memprofilerate mod
	modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags
	timeout toolexec trace vet`)

// goProgram matches go, and the wrappers of golang.org/dl.
var goProgram = regexp.MustCompile(`^go(1\.[0-9a-z.]+|tip)?(\.exe)?$`)

// Parse reads a command line.
func Parse(line []string) (*Command, error) {
	const want = "go test, go run or go build"
	if len(line) == 0 {
		return nil, errors.New("no command: after --, give " + want)
	}
	if !goProgram.MatchString(filepath.Base(line[0])) {
		return nil, fmt.Errorf("%q is not the go command: pools are instrumented as a program is built, so give %s", line[0], want)
	}
	c, words := &Command{program: line[0]}, line[1:]
	if words = c.takeDir(words); len(words) == 0 || !slices.Contains([]string{"test", "run", "build"}, words[0]) {
		return nil, fmt.Errorf("cannot profile %q: give %s", strings.Join(line[:min(len(line), 2)], " "), want)
	}
	c.verb = words[0]
	c.args = scan(c.takeDir(words[1:]), c.verb == "test")
	return c, nil
}

// Runs reports whether the command runs what it builds.
func (c *Command) Runs() bool {
	return c.verb != "build" && !slices.ContainsFunc(c.args, func(a argument) bool { return a.flag == "c" && a.value != "false" })
}

// takeDir takes a -C flag, which is always the first.
func (c *Command) takeDir(words []string) []string {
	if args := scan(words, false); len(args) > 0 && args[0].flag == "C" {
		c.dir = args[0].value
		return words[len(args[0].words):]
	}
	return words
}

// scan finds go's flags. Only go test reads them after a package too.
func scan(words []string, afterPackages bool) (args []argument) {
	for len(words) > 0 {
		name, isFlag := strings.CutPrefix(words[0], "-")
		name, value, hasValue := strings.Cut(strings.TrimPrefix(name, "-"), "=")
		n := 1
		switch {
		case words[0] == "--", isFlag && name == "args", !isFlag && !afterPackages:
			return append(args, argument{words: words})
		case !isFlag:
			name = ""
		case !hasValue && slices.Contains(valued, name):
			if len(words) == 1 { // go will say what is missing
				return append(args, argument{words: words})
			}
			n, value = 2, words[1]
		}
		args = append(args, argument{name, value, words[:n]})
		words = words[n:]
	}
	return args
}

// goflagsWord matches a word of GOFLAGS, where quotes may go only round a whole one.
var goflagsWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

func scanGoflags(goflags string) []argument {
	var words []string
	for _, match := range goflagsWord.FindAllStringSubmatch(goflags, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return scan(words, true)
}

// lastValue returns the value that a flag ends up with.
func lastValue(flag string, args []argument) (value string) {
	for _, a := range args {
		if a.flag == flag {
			value = a.value
		}
	}
	return value
}
