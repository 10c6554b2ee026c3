/**
 * Groups of flags that several commands mix in. Each turns its flags into a library object, such as
 * an engine, a batch or a strategy.
 */
package dev.manyplay.cli.options;
