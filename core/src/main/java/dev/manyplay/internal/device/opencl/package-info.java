/**
 * Runs kernels on an OpenCL device in this process, through JOCL. Using it loads every driver, so
 * {@code discovery} decides whether the host or a worker does.
 *
 * <p>A <i>group</i> is an OpenCL work-group. <i>Scratch</i> is global memory for the arrays that a
 * lane cannot keep privately. <i>Staging</i> is the pinned host memory that transfers pass through.
 */
package dev.manyplay.internal.device.opencl;
