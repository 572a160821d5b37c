package recurrence_test

import (
	"strings"
	"testing"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/recurrence"
	"llopt/test/looptest"
)

const each = "for (long i = 0; i < n; i++) "

var kinds = []struct {
	source, names string
	reassociate   bool
	// traits has a letter for each that holds: scalable, masking, overlap, lanewise, reassociates, sequential.
	traits            string
	preconditionCount int
	hasFallback       bool
}{
	{source: "int p = k;" + each + "{ out[i] = a[i] - p; p = a[i]; }", names: "first-order recurrence", traits: "sm"},
	{source: "int s = 0;" + each + "s += a[i]; return s", names: "sum", traits: "smol"},
	{source: "unsigned s = k;" + each + "s = (s + bytes[i]) % 251; return s", names: "modular sum", traits: "smol", preconditionCount: 1},
	{source: "unsigned s = k;" + each + "{ s += bytes[i]; if (s > 9999) s = 9999; } return s", names: "sum", traits: "smol", preconditionCount: 1},
	{source: "unsigned s = 0, t = 0;" + each + "{ s += bytes[i]; t += s; } return t", names: "sum of sums, sum", traits: "sml"},
	{source: "int s = 0;" + each + "s ^= a[i]; return s", names: "reduction", traits: "smol"},
	{source: "unsigned s = 1;" + each + "s *= a[i]; return s", names: "reduction", traits: "mol"},
	{source: "float s = 0;" + each + "s += x[i]; return s", names: "ordered reduction", traits: "smq"},
	{source: "float s = 0;" + each + "s += x[i]; return s", reassociate: true, names: "reassociated sum", traits: "smolr"},
	{source: "float s = 0;" + each + "s += x[i] * y[i]; return s", names: "scalarized recurrence", traits: "q"},
	{source: "unsigned s = 0;" + each + "s = s * 31 + a[i]; return s", names: "linear recurrence", traits: "l"},
	{source: "float s = 0;" + each + "s = s * c + x[i]; return s", reassociate: true, names: "linear recurrence", traits: "lr", preconditionCount: 2},
	{source: "unsigned long s = k;" + each + "s = (s * 131 + bytes[i]) % 1000003; return s", names: "modular linear recurrence", traits: "l", preconditionCount: 1},
	{source: "float s = c;" + each + "if (x[i] < s) s = x[i]; return s", names: "min/max reduction", traits: "smol"},
	{source: "float s = c;" + each + "s = s < x[i] ? s : x[i]; return s", names: "min/max reduction", traits: "smol", hasFallback: true},
	{source: "int s = k; long j = 0;" + each + "if (a[i] < s) s = a[i], j = i; return j", names: "argmin/argmax", traits: "smol"},
	{source: "long j = -1;" + each + "if (a[i] == k) j = i; return j", names: "find-last reduction", traits: "smol"},
	{source: "long j = 0;" + each + "if (a[i] > k) out[j++] = a[i]; return j", names: "compress store", traits: "sm"},
	{source: "int s = 0;" + each + "out[i] = s += a[i]", names: "scan", traits: "m"},
	{source: "int s = k;" + each + "{ s += a[i]; out[i] = s = s < 0 ? 0 : s; }", names: "clamped scan", traits: "m", preconditionCount: 1, hasFallback: true},
	{
		source: "float s = 0, t = 0;" + each + "{ float u = x[i] + c * s - 0.5f * t; t = s; s = u; } return s", reassociate: true,
		names: "second-order scan", traits: "mr", preconditionCount: 5,
	},
	{source: "long i = 0; for (; i < n; i += 1 + (bytes[i] & 3)); return i", names: "variable step", traits: "mo"},
	{source: "unsigned s = k;" + each + "s = s * s + a[i]; return s", names: "scalarized recurrence", traits: "q"},
	{source: "unsigned s = k, t = 1;" + each + "{ s += t ^ a[i]; t += s >> 3; } return s", names: "scalarized recurrence", traits: "q"},
}

func formatTraits(t recurrence.Traits) (letters string) {
	for i, holds := range []bool{t.SupportsScalable, t.SupportsMasking, t.SupportsOverlap, t.IsLanewise, t.Reassociates, t.IsSequential} {
		if holds {
			letters += "smolrq"[i : i+1]
		}
	}
	return letters
}

func TestClassification(t *testing.T) {
	var sources []string
	for _, kind := range kinds {
		sources = append(sources, kind.source)
	}
	for i, l := range looptest.Compile(t, sources...) {
		expected, before := kinds[i], len(l.Preconditions)
		found, err := recurrence.Find(l.Loop, recurrence.Options{Reassociate: expected.reassociate, Target: l.Target})
		if err != nil {
			t.Fatalf("%s: %v", expected.source, err)
		}
		var names []string
		for _, r := range found {
			names = append(names, r.Name())
		}
		actual := expected
		actual.names, actual.traits = strings.Join(names, ", "), formatTraits(found[0].Traits())
		actual.preconditionCount = len(found[0].GetPreconditions(l.Graph, 8, 4))
		actual.hasFallback = found[0].FallbackCondition() != nil && !found[0].FallbackCondition().IsFalse()
		if actual != expected {
			t.Errorf("got %+v\nexpected %+v", actual, expected)
		}
		if len(l.Preconditions) != before {
			t.Errorf("%s: Find changed the loop's preconditions", expected.source)
		}
		for _, c := range l.Carried {
			if found.Find(c.Phi) == nil || expr.Verify(c.Next) != nil {
				t.Errorf("%s: a phi has no recurrence, or an invalid graph", expected.source)
			}
		}
	}
}

func TestNeedsReassociation(t *testing.T) {
	loops := looptest.Compile(t, "float s = 0;"+each+"s += x[i] * y[i]; return s", "float s = c;"+each+"s = s * s + x[i]; return s")
	for i, expected := range []bool{true, false} {
		opts := recurrence.Options{Target: loops[i].Target}
		found, _ := recurrence.Find(loops[i].Loop, opts)
		if actual := recurrence.NeedsReassociation(loops[i].Loop, found, opts); actual != expected {
			t.Errorf("loop %d: got %v, expected %v", i, actual, expected)
		}
	}
}
