package sandbox

import (
	"net/http"
	"strconv"
	"time"
)

// Fault is a way for a call to go wrong. See [GitHub.Fail].
type Fault struct {
	serve       handler // runs without the lock
	graphQLOnly bool
}

func answering(result *response) handler { return func(*request) *response { return result } }

// afterEffect lets the call take effect and gives another answer.
func afterEffect(result *response) Fault {
	return Fault{serve: func(c *request) *response {
		c.execute()
		return result
	}}
}

// Status answers with an error status, such as 502, and does nothing.
func Status(status int) Fault { return Refusal(status, http.StatusText(status)) }

// Refusal is Status with a message of its own.
func Refusal(status int, message string) Fault {
	return Fault{serve: answering(refuse(status, message))}
}

// Hang does nothing and never answers; the caller has to give up.
func Hang() Fault {
	return Fault{serve: func(c *request) *response {
		<-c.Context().Done()
		return &response{}
	}}
}

// LostAnswer lets the call take effect and then answers 502.
func LostAnswer() Fault { return afterEffect(refuse(http.StatusBadGateway, "Bad Gateway")) }

// CutConnection lets the call take effect and then drops the connection.
func CutConnection() Fault { return afterEffect(&response{}) }

// RevokedToken revokes the token the call carries, so that it and later calls get a 401.
func RevokedToken() Fault {
	return Fault{serve: func(c *request) *response {
		defer c.g.lock()()
		delete(c.g.tokens, bearer(c.Request))
		return badCredentials()
	}}
}

// PrimaryLimit answers that the hourly budget is spent until resetIn from now.
// REST uses the status, 403 or 429; GraphQL reports it inside a 200.
func PrimaryLimit(status int, resetIn time.Duration) Fault {
	return Fault{serve: func(c *request) *response {
		const message = "API rate limit exceeded for installation."
		setBudget(c.header, hourlyBudget, c.g.now().Add(resetIn))
		return choose(c.call.Route == graphQLRoute, graphQLFailure("RATE_LIMITED", message), refuse(status, message))
	}}
}

// SecondaryLimit answers 403 or 429 for going too fast. With a retryAfter of 0 it does not say how long to wait.
func SecondaryLimit(status int, retryAfter time.Duration) Fault {
	return Fault{serve: func(c *request) *response {
		if retryAfter > 0 {
			c.header.Set("Retry-After", strconv.Itoa(int(retryAfter.Seconds())))
		}
		return &response{status: status, body: object{
			"message":           "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
			"documentation_url": "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits",
		}}
	}}
}

// GraphQLError answers a GraphQL call with a 200 that has an error of that type and no data.
func GraphQLError(errorType string) Fault {
	return Fault{graphQLOnly: true, serve: answering(graphQLFailure(errorType, "Something went wrong while executing your query."))}
}

// UnknownField refuses a GraphQL call as a server does whose schema lacks the field.
func UnknownField(field string) Fault {
	failure := object{"path": []string{"query", field}, "extensions": object{"code": "undefinedField"}, "message": "Field '" + field + "' doesn't exist"}
	return Fault{graphQLOnly: true, serve: answering(ok(object{"errors": []object{failure}}))}
}

// PartialData answers a GraphQL call, except that every field of that name is null and has an error.
func PartialData(field string) Fault {
	return Fault{graphQLOnly: true, serve: func(c *request) *response {
		c.nullField = field
		return c.execute()
	}}
}
