/**
 * The intermediate representation that the compiler hands to backends, as plain data.
 *
 * <p>A <i>program</i> is a <i>lowered</i> kernel: code on primitives that each <i>lane</i>, or work
 * item, runs. It is a list of basic <i>blocks</i> of <i>statements</i>. A <i>memory</i> is an array
 * that it indexes: a lane's private array, a constant <i>table</i>, or a <i>buffer</i> that comes
 * with the launch. A lane <i>faults</i> where Java would throw. An <i>image</i> is a kernel in the
 * forms that backends load.
 */
package dev.manyplay.internal.ir;
