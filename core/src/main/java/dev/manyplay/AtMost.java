package dev.manyplay;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Bounds something that grows, so that a device can set room aside for it.
 *
 * <ul>
 *   <li>On a field, the size of its {@code ArrayList} or {@code ArrayDeque}, or the length of its
 *       {@code BitSet}.
 *   <li>On a method, the same for each collection that it creates and no field keeps, and its depth
 *       of recursion.
 *   <li>On a class, how many objects of it and its subclasses the rules create in one game.
 * </ul>
 *
 * <p>In a game that devices can run, going past a bound is the same {@link IllegalStateException}
 * on each of them and on JVM threads. {@code manyplay check} measures the bounds.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE})
public @interface AtMost {
  /** Returns the bound, from 1 to 65,536; for a method that recurs, to 1,024. */
  int value();
}
