/**
 * The host's side of the TornadoVM backend: it finds the installed <i>SDK</i>, and starts a worker
 * process for each device. It compiles without the SDK, which only workers load, through {@link
 * dev.manyplay.internal.tornado.TornadoDriver}.
 */
package dev.manyplay.internal.tornado;
