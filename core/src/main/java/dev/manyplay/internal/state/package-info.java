/**
 * Finds, packs, copies and compares the state of a user's object, by reflection.
 *
 * <p>The <em>state</em> is the objects that the root reaches through final fields that are neither
 * shared nor transient. Each is a <em>node</em> of the <em>layout</em>, and a second reference to a
 * node is an <em>alias</em>. <em>Shared</em> data is read-only: what lies behind a {@code @Shared}
 * field or a final record, and a static's object that the rules compare. An <em>opaque</em> object
 * belongs to the JDK or is a lambda, and devices see nothing of it.
 *
 * <p>A position without a layout runs on the JVM only. It is copied as a <em>graph</em>, and its
 * words name a <em>snapshot</em>: a copy that nobody changes.
 */
package dev.manyplay.internal.state;
