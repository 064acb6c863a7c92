package main

import (
	"bytes"
	"encoding/json"
	"net"
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"
	"github.com/gofiber/fiber/v3"
	"github.com/labstack/echo/v5"

	"github.com/repool-go/repool"
)

const (
	firstCapacity = 1536 // holds an order, so that a new buffer does not regrow
	contentType   = "application/json"
)

func newPool(maxIdle int) *repool.Pool[*bytes.Buffer] {
	return &repool.Pool[*bytes.Buffer]{
		Name:    "replies",
		MaxIdle: maxIdle,
		New:     func() *bytes.Buffer { return bytes.NewBuffer(make([]byte, 0, firstCapacity)) },
		Keep:    func(buf *bytes.Buffer) bool { return buf.Cap() <= 64<<10 },
		Reset:   (*bytes.Buffer).Reset,
	}
}

// A service needs no such interface. It lets the rivals run the same handler.
type bufferPool interface {
	Get() *bytes.Buffer
	Put(*bytes.Buffer)
}

// reply is the handler of every framework. The body is send's only until it returns.
func reply(pool bufferPool, id string, send func(body []byte) error) error {
	buf := pool.Get()
	defer pool.Put(buf)

	if err := json.NewEncoder(buf).Encode(findOrder(id)); err != nil {
		return err
	}
	return send(buf.Bytes())
}

func serveStandard(l net.Listener, pool bufferPool) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		err := reply(pool, r.PathValue("id"), func(body []byte) error {
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			_, _ = w.Write(body) // fails only if the client has gone
			return nil
		})
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	return http.Serve(l, mux)
}

func serveGin(l net.Listener, pool bufferPool) error {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.GET("/orders/:id", func(c *gin.Context) {
		err := reply(pool, c.Param("id"), func(body []byte) error {
			c.Data(http.StatusOK, contentType, body)
			return nil
		})
		if err != nil {
			c.String(http.StatusInternalServerError, "%v", err)
		}
	})
	return http.Serve(l, router)
}

func serveEcho(l net.Listener, pool bufferPool) error {
	router := echo.New()
	router.GET("/orders/:id", func(c *echo.Context) error {
		return reply(pool, c.Param("id"), func(body []byte) error {
			return c.Blob(http.StatusOK, contentType, body)
		})
	})
	return http.Serve(l, router)
}

func serveFiber(l net.Listener, pool bufferPool) error {
	app := fiber.New()
	app.Get("/orders/:id", func(c fiber.Ctx) error {
		return reply(pool, c.Params("id"), func(body []byte) error {
			c.Set(fiber.HeaderContentType, contentType)
			// Write copies. Send does not, and would read the buffer after its Put.
			_, err := c.Write(body)
			return err
		})
	})
	return app.Listener(l, fiber.ListenConfig{DisableStartupMessage: true})
}
