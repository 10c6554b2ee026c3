package dev.manyplay.internal.kernel;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static void method that devices run once for each lane.
 *
 * <p>The first parameter is the lane number. Each primitive array parameter is a buffer, and no
 * buffer is passed twice. Each other parameter is a workspace: an object, given when compiling, of
 * which every lane has a copy. In a workspace, final primitive fields and shared fields are
 * constants; other fields and array elements hold anything until the lane writes them.
 *
 * <p>Lanes run in any order and meet only through {@link Atomics}. A lane that throws stops, and
 * writes nothing that follows the throw; the other lanes go on.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Kernel {}
