package dev.manyplay;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The upper bounds of a {@link Game}. Going past one is an error. */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Rules {
  /** The most seats, from 1 to 64. */
  int players();

  /** The most legal moves in one position, from 1 to 65,536. */
  int maxMoves();

  /** The most moves in one playout, chance moves included, from 1 to 1,048,576. */
  int maxPlies();

  /** Whether a playout may reach {@link #maxPlies}; it then counts as unfinished. */
  boolean unbounded() default false;
}
