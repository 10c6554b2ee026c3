package dev.manyplay.internal.kernel;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a {@link Kernel} that often needs over 128 registers, so that a GPU holds fewer of its
 * lanes. OpenCL has no query for registers, and neither a program's size nor its live variables
 * tell such a kernel from the others.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface RegisterHeavy {}
