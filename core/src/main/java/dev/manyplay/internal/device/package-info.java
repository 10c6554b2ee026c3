/**
 * What the scheduler knows of devices: the interface that each backend implements, and what they
 * share.
 *
 * <p>A <i>backend</i> is a way to reach devices. It lists an <i>adapter</i> for each, which
 * describes the device and opens a <i>session</i> on it. A session names its kernels and buffers by
 * <i>handles</i>, and executes lists of <i>commands</i>: writes, launches and reads. A <i>lane</i>
 * is one work item of a launch.
 */
package dev.manyplay.internal.device;
