package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// A console block of the README is a command and what it prints, with "..." where lines are left out.
var consoleBlock = regexp.MustCompile("(?s)```console\n\\$ (?:go run ./cmd/)?whocan (.*?)\n(.*?)```")

func TestReadmeShowsWhatTheCommandsPrint(t *testing.T) {
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := consoleBlock.FindAllStringSubmatch(string(readme), -1)
	if len(blocks) == 0 {
		t.Fatal("the README has no console block")
	}
	for _, block := range blocks {
		var args []string
		for _, word := range regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(block[1], -1) {
			args = append(args, strings.Trim(word, `"`))
		}
		printed := run(t, args...)
		for part := range strings.SplitSeq(block[2], "...\n") {
			if !strings.Contains(printed, part) {
				t.Errorf("whocan %s does not print:\n%s\nIt prints:\n%s", block[1], part, printed)
			}
		}
	}
}
