// Package safety has the tests that no --fix changes what a program does. They run the
// command as a user would, on the cases in testdata and on those of package generate.
//
// With -repool they test another build of the command, and -programs sets how many
// generated ones each tool gets.
package safety
