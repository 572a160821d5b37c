package irbuild

// An UpperBitsClearer is a Selector whose processor must clear the upper bits of its vector registers before a call.
type UpperBitsClearer interface {
	ClearUpperBits(b *Builder)
	// ClearsUpperBits reports whether the intrinsic is the one that ClearUpperBits calls.
	ClearsUpperBits(intrinsic string) bool
}

// LeaveVectorCode does once what llc would otherwise do before each call that may follow vector code.
func (b *Builder) LeaveVectorCode() {
	if clearer, ok := b.Target.Selector.(UpperBitsClearer); ok {
		clearer.ClearUpperBits(b)
	}
}
