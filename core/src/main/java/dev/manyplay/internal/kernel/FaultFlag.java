package dev.manyplay.internal.kernel;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an {@code int[]} buffer of a kernel whose element 0 becomes 1 when any lane throws.
 *
 * <p>Keep it out of kernels whose lanes leave loops at different times. NVIDIA's compiler takes the
 * store for the place where lanes meet again, so they stay apart until the kernel ends.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface FaultFlag {}
