package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

const manualUsage = `llopt [flags] [input.ll]
llopt cc|c++ [clang's arguments]
llopt clang|clang++ [clang's arguments]
llopt cargo [cargo's arguments]
llopt profile [-remarks-input=PATH] [-html=FILE] -- program [arguments]
llopt generate man|bash|zsh|fish`

const manualDescription = `llopt reads textual LLVM IR from a file or from standard input. It turns branch hints into weights,
removes dead blocks and vectorizes loops, and writes IR for the same version of LLVM.
Flags take one dash or two. The exit code is 0 for success, 1 for bad input and 2 for bad usage.

**llopt cc**, **llopt c++** and **llopt cargo** stand in for clang, clang++ and cargo, and run the passes
inside each optimizing compilation. Before the name of a clang, llopt is a compiler launcher.

**llopt profile** samples a program with perf, and ranks its loops and blocks by time, each with its remark.
**llopt profile -help** lists its flags.

**LLOPT_FLAGS** holds llopt's own flags for such a build, quoted as for a shell.
**LLOPT_CLANG** names the clang to use. With **LLOPT_STRICT=1**, a failure of llopt is an error;
otherwise it gives a warning and the code without llopt's changes.`

const bashCompletion = `_llopt() {
	local words='%s'
	((COMP_CWORD > 1)) || words+=' %s'
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _llopt llopt
`

const zshCompletion = `#compdef llopt
compadd -- %s
(( CURRENT > 2 )) || compadd %s
_files
`

var subcommands = []string{"cc", "c++", "cargo", "profile", "generate"}

// generate answers llopt generate KIND with the man page or a shell's completions, from the table of flags.
func generate(kinds []string, stdout io.Writer) (err error) {
	app := &cli.App{
		Name: "llopt", Usage: "optimize LLVM IR", UsageText: manualUsage, Description: manualDescription,
		Flags: listAllFlags(), HideHelp: true,
	}
	var flags []string
	for _, flag := range app.Flags {
		flags = append(flags, "-"+flag.Names()[0])
	}
	var text string
	switch kind := strings.Join(kinds, " "); kind {
	case "man":
		text, err = app.ToManWithSection(1)
	case "bash":
		text = fmt.Sprintf(bashCompletion, strings.Join(flags, " "), strings.Join(subcommands, " "))
	case "zsh":
		text = fmt.Sprintf(zshCompletion, strings.Join(flags, " "), strings.Join(subcommands, " "))
	case "fish":
		text, err = app.ToFishCompletion()
		// cli turns file names off, but they are llopt's usual argument.
		text = strings.ReplaceAll(text, " -f ", " ") + "complete -c llopt -n __fish_is_first_arg -a '" + strings.Join(subcommands, " ") + "'\n"
	default:
		err = usageError{fmt.Errorf("llopt generate takes man, bash, zsh or fish, not %q", kind)}
	}
	if err == nil {
		_, err = io.WriteString(stdout, text)
	}
	return err
}
