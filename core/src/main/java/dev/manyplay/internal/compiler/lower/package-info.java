/**
 * Lowers a kernel's bytecode to a program, by interpreting it over symbolic values with every call
 * inlined.
 *
 * <p>A <em>region</em> is the objects of one class that one path reaches, and a reference is the id
 * of one of its members. A <em>column</em> stores one field of a region. A <em>pass</em> is one
 * walk over the kernel; passes repeat until no column or loop variable gains a value. To
 * <em>refuse</em> is to note a construct that devices cannot run, and go on.
 */
package dev.manyplay.internal.compiler.lower;
