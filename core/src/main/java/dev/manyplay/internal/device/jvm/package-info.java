/**
 * The JVM as a device: buffers are Java arrays, and a kernel's own bytecode runs on a pool of
 * threads. The <i>owner</i> is the thread that calls the session; it runs lanes too.
 */
package dev.manyplay.internal.device.jvm;
