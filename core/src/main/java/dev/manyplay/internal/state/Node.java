package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one object of a state from an earlier one, and what must be there.
 *
 * @param field the parent's field, or null for the root and for an array's element
 * @param length an array's length, else -1
 */
record Node(
    int parent, @Nullable Field field, int element, Class<?> type, int length, String path) {}
