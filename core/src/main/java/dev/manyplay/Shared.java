package dev.manyplay;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a final field as read-only data that all positions of a batch have in common, such as a map
 * or a board size. It is uploaded once and never copied for a rollout. Its numbers are constants to
 * the compiler, so other contents mean another kernel. It may refer back to the state, and then
 * sees that of its own position.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Shared {}
