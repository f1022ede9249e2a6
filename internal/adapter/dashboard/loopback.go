package dashboard

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	loopback       = "127.0.0.1"
	readTimeout    = 30 * time.Second
	finishingCalls = 3 * time.Second
)

// Server is the dashboard on a loopback port.
type Server struct {
	URL   string `json:"url"` // With the token.
	Port  int    `json:"port"`
	Token string `json:"token"`

	listener net.Listener
	handler  *Handler
}

// Listen takes a port, or with 0 any free one.
func Listen(options Options, port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err != nil {
		return nil, sdk.Fail(sdk.Unavailable,
			lang.T("port %d cannot be used: %v", "无法使用端口 %d：%v", port, err),
			lang.T("Give another --port, or none for a free one.", "请换一个 --port，或不指定以使用空闲端口。"))
	}
	token := NewToken()
	return &Server{
		URL:      "http://" + listener.Addr().String() + "/?token=" + token,
		Port:     listener.Addr().(*net.TCPAddr).Port,
		Token:    token,
		listener: listener,
		handler:  New(options, token),
	}, nil
}

// Serve runs until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: http.HandlerFunc(s.serveLocal), ReadTimeout: readTimeout, MaxHeaderBytes: maxCallBytes}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(s.listener) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), finishingCalls)
	defer cancel()
	if err := server.Shutdown(finishing); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// serveLocal refuses a name that someone has pointed at this machine. Any port will do, since a tunnel may change it.
func (s *Server) serveLocal(w http.ResponseWriter, r *http.Request) {
	name, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		name = r.Host
	}
	if name != loopback && name != "::1" && !strings.EqualFold(name, "localhost") {
		refuse(w, http.StatusForbidden, sdk.Denied,
			lang.T("the dashboard answers at 127.0.0.1 and localhost only", "仪表盘只响应 127.0.0.1 和 localhost"),
			openTheAddress)
		return
	}
	s.handler.ServeHTTP(w, r)
}
