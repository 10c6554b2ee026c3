package dev.manyplay.internal.state;

/**
 * One object of a state: where it is first found, and what must be there.
 *
 * @param length an array's length, else -1
 * @param mayBeStatic whether some static holds an object of this class and length
 */
record Node(Edge edge, Class<?> type, int length, boolean mayBeStatic) {}
