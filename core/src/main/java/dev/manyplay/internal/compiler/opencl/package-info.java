/**
 * Writes a lowered program as OpenCL C 1.2. The <em>target</em> is what matters of the device, and
 * the <em>placement</em> puts each array in private, local or global scratch memory.
 */
package dev.manyplay.internal.compiler.opencl;
