package expr

import (
	"fmt"
	"strings"
)

// A Printer writes lines of text about a graph. It defines each node on a line of its own, before its first use.
type Printer struct {
	strings.Builder
	names      map[*Node]string
	valueCount int
}

// Printf writes one line, in which each argument that is a node appears by its name.
func (p *Printer) Printf(format string, args ...any) {
	for i, arg := range args {
		if n, ok := arg.(*Node); ok {
			args[i] = p.Define(n)
		}
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// Define returns the name of n, after it has written the definitions that are missing.
func (p *Printer) Define(n *Node) string {
	if p.names == nil {
		p.names = map[*Node]string{}
	}
	if p.names[n] == "" {
		p.names[n] = p.writeDefinition(n)
	}
	return p.names[n]
}

var outcomeNames = map[Outcome]string{Equal: "oeq", Less: "olt", Less | Equal: "ole", Less | Greater: "one", Ordered: "ord"}

func (p *Printer) writeDefinition(n *Node) string {
	if n.Op.IsLeaf() {
		return formatLeaf(n)
	}
	var operands []string
	for _, arg := range n.Args {
		if arg.Op != Scope && !arg.IsTrue() || n.Op != Load && n.Op != Call {
			operands = append(operands, p.Define(arg))
		}
	}
	operation := n.Op.String()
	switch n.Op {
	case Intrinsic:
		operation = n.Name
	case Call:
		operation += " " + n.Name
	case FCmp:
		operation += " " + outcomeNames[Outcome(n.Aux)]
	default:
	}
	p.valueCount++
	fmt.Fprintf(p, "  v%d = %s %s %s\n", p.valueCount, operation, n.Type, strings.Join(operands, ", "))
	return fmt.Sprintf("v%d", p.valueCount)
}

func formatLeaf(n *Node) string {
	switch x, isFloat := n.Float(); {
	case isFloat:
		return fmt.Sprint(x)
	case n.Op == Const && n.Type == Bool:
		return fmt.Sprint(n.IsTrue())
	case n.Op == Const:
		return fmt.Sprint(n.Aux)
	case n.Op == LiveIn && n.Aux > 0:
		return fmt.Sprintf("%s[%d]", n.Value.Ident(), n.Aux-1)
	case n.Op == LiveIn:
		return n.Value.Ident()
	case n.Op == Phi:
		return fmt.Sprintf("phi%d.%d.%s", n.Depth(), n.Aux&0xffff, n.Type)
	}
	return fmt.Sprintf("%s%d", n.Op, n.Depth())
}
