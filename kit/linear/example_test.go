package linear_test

import (
	"fmt"
	"strings"

	"ganglion/kit/linear"
)

func Example() {
	const food, travel = 0, 1
	table := linear.Train([]linear.Example{
		{Features: strings.Fields("order some noodles"), Class: food},
		{Features: strings.Fields("order a taxi"), Class: travel},
	}, 2)
	model := linear.Load(table, 2)
	fmt.Println(linear.Best(model.Scores(strings.Fields("call a taxi"))) == travel)
	fmt.Println(model.Scores([]string{"unheard"}))
	// Output:
	// true
	// [0 0]
}
