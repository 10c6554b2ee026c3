/**
 * The collections that kernels use in place of the JDK's.
 *
 * <p>A <em>substitute</em> extends the class that it stands for, but keeps its contents in arrays
 * of a fixed length. Devices and the JVM's twins run the same substitute, and a method that it does
 * not override is refused. Each checks its own indexes, so devices do not check its arrays again. A
 * <em>place</em> names the field, method or class that has the bound.
 */
package dev.manyplay.internal.compiler.collections;
