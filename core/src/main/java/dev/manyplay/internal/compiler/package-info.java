/**
 * Makes a kernel method runnable, and knows no games. A kernel's primitive arrays are
 * <em>buffers</em>. Its other arguments are <em>workspaces</em>: objects, given when compiling, of
 * which each lane has a copy.
 */
package dev.manyplay.internal.compiler;
