/**
 * Turns a GAME argument (a built-in name, a source file or a class name) and its parameters into a
 * starting position.
 */
package dev.manyplay.cli.loading;
