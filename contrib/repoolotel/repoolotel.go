// Package repoolotel exports a program's named pools to OpenTelemetry.
//
// Every instrument has the one attribute repool.pool.name. A name that is not valid
// UTF-8, or that begins with a double quote, appears as [strconv.Quote] writes it.
package repoolotel

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/repool-go/repool/internal/scrape"
)

const (
	scope    = "github.com/repool-go/repool/contrib/repoolotel"
	poolName = attribute.Key("repool.pool.name")

	values = "{value}"
	bytes  = "By"
)

// Register has provider observe every pool in [github.com/repool-go/repool.All],
// those first used later included, until the Registration is unregistered. Call it
// once for a provider. A collection does not stop the world.
func Register(provider metric.MeterProvider) (metric.Registration, error) {
	m := maker{meter: provider.Meter(scope)}
	var (
		gets     = m.counter("repool.gets", "Values asked for.")
		steals   = m.counter("repool.steals", "Gets that found a value in another processor's cache.")
		misses   = m.counter("repool.misses", "Gets that found no idle value.")
		made     = m.counter("repool.made", "Misses that made a value.")
		puts     = m.counter("repool.puts", "Values offered.")
		rejected = m.counter("repool.rejected", "Puts turned away by Keep, or by size.")
		dropped  = m.counter("repool.dropped", "Puts turned away by MaxIdle or the Budget.")
		evicted  = m.counter("repool.evicted", "Values kept, then let go: by age, pressure or Clear, or with a collected pool.")

		inUse     = m.level("repool.in_use.count", values, "Values handed out and not put back, those in a Local included.")
		idle      = m.level("repool.idle.count", values, "Values waiting for a Get.")
		idleBytes = m.level("repool.idle.size", bytes, "Bytes that idle values hold; 0 for a Pool without Size.")
		maxIdle   = m.level("repool.idle.limit", values, "The pool's MaxIdle, if it has one.")

		// Pools that share a Budget each report it, so these have no sum.
		budgetLimit = m.gauge("repool.budget.limit", "Limit of the pool's Budget.")
		budgetUsed  = m.gauge("repool.budget.usage", "Idle bytes of all pools on the pool's Budget.")
	)
	if m.err != nil {
		return nil, fmt.Errorf("repoolotel: %w", m.err)
	}
	return m.meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
		for _, p := range scrape.Pools() {
			name := metric.WithAttributeSet(attribute.NewSet(poolName.String(p.Name)))
			o.ObserveInt64(gets, int64(p.Gets), name)
			o.ObserveInt64(steals, int64(p.Steals), name)
			o.ObserveInt64(misses, int64(p.Misses), name)
			o.ObserveInt64(made, int64(p.Made), name)
			o.ObserveInt64(puts, int64(p.Puts), name)
			o.ObserveInt64(rejected, int64(p.Rejected), name)
			o.ObserveInt64(dropped, int64(p.Dropped), name)
			o.ObserveInt64(evicted, int64(p.Evicted), name)
			o.ObserveInt64(inUse, int64(p.InUse()), name)
			o.ObserveInt64(idle, int64(p.Idle), name)
			o.ObserveInt64(idleBytes, p.IdleBytes, name)
			if p.MaxIdle > 0 {
				o.ObserveInt64(maxIdle, int64(p.MaxIdle), name)
			}
			if p.Room != nil {
				o.ObserveInt64(budgetLimit, p.Room.Limit, name)
				o.ObserveInt64(budgetUsed, p.Room.Used, name)
			}
		}
		return nil
	}, m.made...)
}

// A maker makes instruments, and remembers them and their errors.
type maker struct {
	meter metric.Meter
	made  []metric.Observable
	err   error
}

func (m *maker) counter(name, description string) metric.Int64Observable {
	return m.add(m.meter.Int64ObservableCounter(name, metric.WithUnit(values), metric.WithDescription(description)))
}

func (m *maker) level(name, unit, description string) metric.Int64Observable {
	return m.add(m.meter.Int64ObservableUpDownCounter(name, metric.WithUnit(unit), metric.WithDescription(description)))
}

func (m *maker) gauge(name, description string) metric.Int64Observable {
	return m.add(m.meter.Int64ObservableGauge(name, metric.WithUnit(bytes), metric.WithDescription(description)))
}

func (m *maker) add(instrument metric.Int64Observable, err error) metric.Int64Observable {
	m.made, m.err = append(m.made, instrument), errors.Join(m.err, err)
	return instrument
}
