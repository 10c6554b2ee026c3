/**
 * Passes that make a lowered program faster to run and to build, with the same results.
 *
 * <p>A <i>range</i> bounds the values of an int or a float, and an array's <i>contents</i> bound
 * all its elements. A variable or array is <i>live</i> where its value may yet be read. A
 * <i>copy</i> is one inlined call, and <i>outlining</i> turns copies of the same <i>shape</i> back
 * into one subroutine. The <i>cost</i> of code counts its statements that are neither moves nor
 * remarks.
 */
package dev.manyplay.internal.compiler.optimize;
