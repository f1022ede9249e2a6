package sdk

// Offers asks the host whether an operation exists and its plugin is on. List it in Definition.Calls.
var Offers = Op[Named, Offer]{Name: "plugins.offers", Summary: "Say whether an operation can be called"}

// Named is an operation, by its name.
type Named struct {
	Name string `json:"name"`
}

// Offer is the result of Offers.
type Offer struct {
	Offered bool `json:"offered"`
}
