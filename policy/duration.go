package policy

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	day         = 24 * time.Hour
	maxDuration = 3650 * day
)

// ParseDuration reads a length of time in s, m, h and d, such as 7d or 1h30m.
// It is at least a second and at most ten years.
func ParseDuration(text string) (time.Duration, error) {
	units := map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day}
	var total float64
	// An upper-case M stays refused: its writer may mean months.
	for rest := strings.NewReplacer("S", "s", "H", "h", "D", "d").Replace(strings.TrimSpace(text)); rest != ""; {
		tail := strings.TrimLeft(rest, "0123456789.")
		count, err := strconv.ParseFloat(rest[:len(rest)-len(tail)], 64)
		if err != nil || tail == "" || units[tail[0]] == 0 {
			return 0, fmt.Errorf("%s is not a duration in s, m, h or d", Quote(text))
		}
		total += count * float64(units[tail[0]])
		rest = tail[1:]
	}
	if total < float64(time.Second) || total > float64(maxDuration) {
		return 0, fmt.Errorf("%s is not a duration from 1s to 3650d", Quote(text))
	}
	return time.Duration(total), nil
}

// FormatDuration writes whole seconds as ParseDuration reads them, in the largest unit that fits.
func FormatDuration(d time.Duration) string {
	for i, unit := range []time.Duration{day, time.Hour, time.Minute} {
		if d%unit == 0 {
			return fmt.Sprintf("%d%c", d/unit, "dhm"[i])
		}
	}
	return fmt.Sprintf("%ds", d/time.Second)
}
