/**
 * The worker's side of the TornadoVM backend, and the only code compiled against the SDK.
 *
 * <p>Each kernel is the one <i>task</i> of a task graph, with an execution <i>plan</i> that serves
 * all its launches. The plan is built on <i>stand-in</i> arrays, which each launch points at the
 * real buffers.
 */
package dev.manyplay.internal.tornado.sdk;
