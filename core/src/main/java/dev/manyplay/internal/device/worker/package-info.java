/**
 * Runs a driver in a <i>worker</i>, a child JVM whose crash or hang cannot harm its <i>parent</i>.
 *
 * <p>The parent sends <i>tasks</i>, which are serializable code, and a session's calls over a
 * <i>channel</i> of shared memory. A <i>guarded</i> worker has {@code libjsig} preloaded, so that
 * no driver can take the JVM's signal handlers.
 */
package dev.manyplay.internal.device.worker;
