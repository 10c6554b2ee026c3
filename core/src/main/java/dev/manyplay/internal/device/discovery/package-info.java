/**
 * Finds the backends, and the OpenCL devices, without loading a driver into this process.
 *
 * <p>A <i>driver</i> is a vendor's library that the ICD loader would load. A <i>probe</i> tries one
 * in a worker process. A <i>hazard</i> is why the host must not run it itself. A <i>survey</i>
 * holds all probes' results, and is cached under a <i>fingerprint</i> of all that could change
 * them.
 */
package dev.manyplay.internal.device.discovery;
