package cli

import (
	"bytes"
	_ "embed"
	"io"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"ganglion/sdk/lang"
)

// chineseHelp has a line for each summary and description: the English, a tab, and the Chinese.
// The English stays in the operations' definitions, since it is also what a model reads.
//
//go:embed help.zh.tsv
var chineseHelp string

var chineseFor = sync.OnceValue(func() map[string]string {
	wordings := map[string]string{}
	for line := range strings.Lines(chineseHelp) {
		english, chinese, _ := strings.Cut(strings.TrimSpace(line), "\t")
		wordings[english] = chinese
	}
	return wordings
})

// wording gives a piece of help in the reader's language. An outside plugin's stays as it was written.
func (a *app) wording(english string) string {
	if a.language == lang.Chinese && chineseFor()[english] != "" {
		return chineseFor()[english]
	}
	return english
}

// cobrasWords are what cobra puts round ours. A template of our own would keep the linker from dropping unused methods.
var cobrasWords = []string{
	"Usage:\n", "用法：\n",
	"\nExamples:\n", "\n示例：\n",
	"\nAvailable Commands:\n", "\n命令：\n",
	"\nFlags:\n", "\n选项：\n",
	"\nGlobal Flags:\n", "\n全局选项：\n",
	" [command]\n", " [命令]\n",
	" [flags]\n", " [选项]\n",
	" (default ", " (默认 ",
	"  help for ", "  显示帮助：",
	"  version for ganglion", "  显示版本",
	"Help about any command", "显示任意命令的帮助",
	"Generate the autocompletion script for the specified shell", "为指定的 shell 生成自动补全脚本",
	"\nUse \"", "\n运行 \"",
	" [command] --help\" for more information about a command.", " [命令] --help\" 可查看某个命令的详细说明。",
}

// translateHelp has every command's help come out in Chinese.
func (a *app) translateHelp(root *cobra.Command) {
	inEnglish := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		var help bytes.Buffer
		command.SetOut(&help)
		inEnglish(command, args)
		_, _ = io.WriteString(a.Out, strings.NewReplacer(cobrasWords...).Replace(help.String())) // Cobra ignores it too.
	})
}
