// Package manual has only tests, which hold the manual to the product: every Go
// snippet compiles, every command runs, and every link leads somewhere.
package manual
