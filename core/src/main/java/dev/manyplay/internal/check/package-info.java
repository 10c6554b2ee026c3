/**
 * The parts of {@link dev.manyplay.GameCheck}: whether devices can run the code, whether the rules
 * keep their contract move by move, and what plain Java gives on the user's own position. A
 * <em>problem</em> fails the check, and a <em>warning</em> does not.
 */
package dev.manyplay.internal.check;
