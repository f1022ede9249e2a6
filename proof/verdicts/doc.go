// Package verdicts puts the loop's and task-tree's verdicts to real test runners, linters and benchmark tools. It has only tests.
package verdicts
