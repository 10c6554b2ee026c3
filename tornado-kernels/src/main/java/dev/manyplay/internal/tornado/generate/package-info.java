/**
 * Writes a lowered program as a Java class, in forms that TornadoVM compiles correctly.
 * docs/tornadovm.md lists the faults that it avoids.
 *
 * <p>Blocks become nested <i>steps</i>. Operations that TornadoVM gets wrong become <i>routines</i>
 * of others. Variables become <i>registers</i>, which are elements of private arrays. A program
 * that has no such form runs as a <i>prebuilt</i> task, from Manyplay's own OpenCL C.
 */
package dev.manyplay.internal.tornado.generate;
