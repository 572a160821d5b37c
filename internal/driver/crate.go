package driver

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"llopt/internal/remark"
)

// A crate is the state of one rustc command. The wrapper around rustc and the
// wrapper around rustc's linker are two processes, and share it through a file.
type crate struct {
	Name         string
	Linker       string   // the real one
	Clang        []string // a command that reads IR from standard input and writes to standard output
	BackEnd      []string // more flags, for machine code as rustc would generate it
	ClangVersion int
	// EmbedsBitcode says that each object must also hold the bitcode that it was made from.
	EmbedsBitcode bool
	Remarks       []remark.Remark
}

const crateFile = "crate.gob"

func (c *crate) save(dir string) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(c); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, crateFile), data.Bytes(), 0o600)
}

func (c *crate) load(dir string) error {
	data, err := os.ReadFile(filepath.Join(dir, crateFile))
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(c)
}

// chooseBackEnd gives clang the settings that rustc keeps outside the IR.
func (c *crate) chooseBackEnd(triple string, args rustcArgs) {
	clang, version := os.Getenv(cargoVariable), parseLeadingNumber(os.Getenv(cargoVersionVariable))
	c.ClangVersion = version
	c.Clang = []string{clang, "--target=" + triple, "-w", "-x", "ir", "-", "-o", "-"}
	relocation := "-fPIC"
	if args.getLast("relocation-model") == "static" {
		relocation = "-fno-pic"
	}
	c.BackEnd = append(getResumeFlags(version),
		"-c", "-O"+args.getLast("opt-level"), relocation, "-ffunction-sections", "-fdata-sections", "-fno-addrsig",
		"-Xclang", "-fmerge-functions", "-mllvm", "-trap-unreachable", "-mllvm", "-no-trap-after-noreturn")
}

// isBitcode knows bitcode by its magic number, plain or in Apple's wrapper.
func isBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte("BC\xC0\xDE")) || bytes.HasPrefix(data, []byte("\xDE\xC0\x17\x0B"))
}

// objectSuffix ends the name of each object that rustc generates.
const objectSuffix = ".rcgu.o"

// generateObject compiles one of rustc's modules, which is in the file at bitcodePath, through llopt.
func (c *crate) generateObject(ctx context.Context, config *Config, bitcode []byte, bitcodePath string) ([]byte, error) {
	ir, err := capture(ctx, slices.Concat(c.Clang, []string{"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"}), bitcode)
	if err != nil {
		return nil, err
	}
	generate := func(ir []byte) ([]byte, error) {
		return capture(ctx, slices.Concat(c.Clang, c.BackEnd), slices.Concat(ir, c.getEmbeddingDirective(bitcodePath)))
	}
	result, err := config.runPasses(ctx, Request{
		Name: c.Name, IR: ir, LLVMVersion: c.ClangVersion, Point: BeforeInlining | BeforeVectorizer, HasHints: true, LLVMVectorizerFollows: true,
	})
	if err == nil {
		if result.IR == nil {
			result.IR = ir
		}
		var object []byte
		if object, err = generate(result.IR); err == nil && config.NeedsRemarks {
			err = addLLVMOutcomes(ctx, result.Remarks, result.IR, func(flags []string) []string {
				command := slices.Concat(c.Clang, c.BackEnd, []string{"-emit-llvm"})
				for _, flag := range flags {
					command = append(command, "-Xclang", flag)
				}
				return command
			})
		}
		if err == nil {
			c.Remarks = append(c.Remarks, result.Remarks...)
			return object, nil
		}
	}
	if config.Strict {
		return nil, err
	}
	c.Remarks = append(c.Remarks, remark.Remark{Kind: remark.Warning, Function: c.Name, Message: fmt.Sprintf(fallbackWarning, err)})
	return generate(ir)
}

// getEmbeddingDirective returns IR that puts a file into the section where rustc's LTO looks for bitcode.
func (c *crate) getEmbeddingDirective(path string) []byte {
	if !c.EmbedsBitcode {
		return nil
	}
	section := `.llvmbc,\22e\22`
	if strings.Contains(c.Clang[1], "-apple-") {
		section = "__LLVM,__bitcode"
	}
	// Each byte is an octal escape for the assembler, and \5C is a backslash in IR.
	var escaped strings.Builder
	for _, char := range []byte(path) {
		fmt.Fprintf(&escaped, `\5C%03o`, char)
	}
	return fmt.Appendf(nil, "\nmodule asm \".pushsection %s\\0A.incbin \\22%s\\22\\0A.popsection\"\n", section, &escaped)
}

// convertArchive replaces the crate's bitcode in a library with machine code.
func (c *crate) convertArchive(ctx context.Context, config *Config, archive, dir string) error {
	members, err := capture(ctx, []string{"ar", "t", archive}, nil)
	if err != nil {
		return err
	}
	for member := range strings.Lines(string(members)) {
		// A static library also holds the finished objects of every dependency.
		member = strings.TrimSpace(member)
		if !strings.HasPrefix(member, c.Name) || !strings.HasSuffix(member, objectSuffix) {
			continue
		}
		data, err := capture(ctx, []string{"ar", "p", archive, member}, nil)
		if err != nil {
			return err
		}
		if !isBitcode(data) {
			continue
		}
		object := filepath.Join(dir, filepath.Base(member))
		if err := errors.Join(os.WriteFile(object, data, 0o600), c.convertObject(ctx, config, object)); err != nil {
			return err
		}
		if err := c.replaceMember(ctx, archive, object); err != nil {
			return err
		}
	}
	return nil
}

// replaceMember puts object into archive, and renews the symbol index.
func (c *crate) replaceMember(ctx context.Context, archive, object string) error {
	// Unless GNU ar is told the format, it loads the LTO plugin of every installed compiler, which takes longer
	// than compiling a small crate. Any other ar refuses the option, before it has changed the archive.
	if strings.Contains(c.Clang[1], "-linux-") {
		if runFilter(ctx, []string{"ar", "--target=elf64-little", "rs", archive, object}, nil).err == nil {
			return nil
		}
	}
	_, err := capture(ctx, []string{"ar", "rs", archive, object}, nil)
	return err
}

// convertObject replaces the file at path with machine code, if it is bitcode. The old file may
// be a hard link into rustc's incremental cache, which must keep its bitcode.
func (c *crate) convertObject(ctx context.Context, config *Config, path string) error {
	bitcode, err := os.ReadFile(path)
	if err != nil || !isBitcode(bitcode) {
		return err
	}
	object, err := c.generateObject(ctx, config, bitcode, path)
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return os.WriteFile(path, object, 0o600)
}
