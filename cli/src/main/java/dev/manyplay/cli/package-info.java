/**
 * The entry point of the {@code manyplay} program, which uses the library's public API alone. It
 * depends on {@code commands}, that on {@code options}, that on {@code loading} and {@code
 * positions}, and all on {@code io}.
 */
package dev.manyplay.cli;
