package notify

import (
	"context"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
)

type tallyKey struct{}

// Noting has the messages that are sent under a context added to a list.
func Noting(ctx context.Context, list *[]api.Message) context.Context {
	return context.WithValue(ctx, tallyKey{}, list)
}

// Send hands a message to the host. Every message of heartbeat's goes through it.
func Send(ctx context.Context, host sdk.Host, caller sdk.Caller, notice sdk.Notice) (sdk.Delivery, error) {
	delivery, err := sdk.Notify.Call(ctx, host, caller, notice)
	if list, ok := ctx.Value(tallyKey{}).(*[]api.Message); ok && err == nil {
		message := api.Message{Text: notice.Text, To: sdk.OwnerKey, Waits: !delivery.Sent}
		if notice.To != (sdk.Chat{}) {
			message.To = sdk.AddressOf(notice.To.Home())
		}
		*list = append(*list, message)
	}
	return delivery, err
}
