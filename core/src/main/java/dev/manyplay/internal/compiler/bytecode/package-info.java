/** Reads class files: their members, the flow graph of each method, and the bounds of its loops. */
package dev.manyplay.internal.compiler.bytecode;
