package main

import (
	"github.com/urfave/cli/v2"

	"llopt/pass"
	"llopt/pass/multiversion"
)

func listMultiversionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "multiversion", Usage: "copy functions for newer processors: `VERSIONS` is auto, off or a list such as x86-64-v3,x86-64-v4 or dotprod,sve", Value: "auto"},
	}
}

func buildMultiversion(s setup) (pass.Pass, error) {
	choice, err := multiversion.ParseChoice(s.String("multiversion"))
	if s.request.RestrictsTarget || s.IsSet("mcpu") || s.IsSet("mattr") {
		choice = multiversion.Choice{}
	}
	return multiversion.New(choice), err
}
