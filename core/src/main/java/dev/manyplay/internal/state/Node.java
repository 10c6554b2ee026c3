package dev.manyplay.internal.state;

import java.util.Set;

/**
 * One object of a state: where it is first found, and what must be there.
 *
 * @param length the length of an array or a constant list, else -1
 * @param mayBeStatic whether some static holds an object of this class and length
 * @param written the members that the rules may write
 */
record Node(Edge edge, Class<?> type, int length, boolean mayBeStatic, Set<String> written) {}
