/**
 * Runs a kernel's own bytecode on the JVM. A <em>twin</em> is a class loaded a second time, with
 * loop limits, canonical NaN bits and the statics that lowering read; or an object of such a class.
 */
package dev.manyplay.internal.compiler.reference;
