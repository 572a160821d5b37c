package expr

import (
	"encoding/hex"
	"strings"
)

// nibbleTablePrefix starts the name of an Intrinsic whose entries follow in hexadecimal, so that equal tables are one node.
const nibbleTablePrefix = "nibble.table."

// A NibbleTable holds a byte for each index below 16.
type NibbleTable [16]byte

// LookUpNibble returns table[index], for a byte index below 16.
func (g *Graph) LookUpNibble(table NibbleTable, index *Node) *Node {
	return g.Intrinsic(nibbleTablePrefix+hex.EncodeToString(table[:]), I8, index)
}

// GetNibbleTable returns the table of a node from LookUpNibble.
func (n *Node) GetNibbleTable() (table NibbleTable, ok bool) {
	digits, ok := strings.CutPrefix(n.Name, nibbleTablePrefix)
	if ok {
		_, err := hex.Decode(table[:], []byte(digits))
		ok = err == nil
	}
	return table, ok
}
